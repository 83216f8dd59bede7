"""The sheet viewer: shows the sheet, and hands the pointer to the current tool."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, QSizeF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from core.base.geometry import Rect
from core.model.change import Change, ChangeKind
from widgets.common.drawing import scaled_pen
from widgets.common.images import fill_checker
from widgets.common.theme import theme
from widgets.session.editor import Editor
from widgets.session.playback import Playback
from widgets.viewer.frame_outlines import is_crowded, paint_frames, paint_pixel_grid
from widgets.viewer.sheet_tiles import SheetTiles, ViewMode
from widgets.viewer.tool import ViewerTool
from widgets.viewer.viewport import Viewport

Overlay = Callable[[QPainter, Viewport], None]

_MIN_VISIBLE = 40  # so much of the sheet, which therefore cannot be lost by panning


class _ChosenViewport:
    viewport: Viewport | None = None  # where the artist has panned and zoomed to
    fit = False  # with no viewport, whether Fit Sheet was asked for


class SheetViewer(QWidget):
    viewport_changed = Signal()
    view_changed = Signal()
    tool_changed = Signal()
    pointed = Signal(object)  # a Pointer, or None when it leaves
    context_menu_wanted = Signal(QPoint)  # a global position

    def __init__(self, editor: Editor, playback: Playback) -> None:
        super().__init__()
        self._editor, self._playback = editor, playback
        self.viewport = Viewport()
        self.view = ViewMode.KEYED
        self.tool = ViewerTool()
        self.shows_pixel_grid = self.shows_frames = True
        self.exposed = Rect(0, 0, 0, 0)  # the part of the sheet that is being painted, for overlays
        self.focus_rect: Rect | None = None  # in focus mode, the part of the sheet that is shown
        self.underlays: list[Overlay] = []  # between the checkerboard and the pixels
        self.overlays: list[Overlay] = []  # over the frames' outlines, under the tool
        self.tiles = SheetTiles()
        self._playing_rect: Rect | None = None
        self._selected: frozenset[int] = frozenset()
        self.setAccessibleName("Sheet")
        self.setMinimumSize(240, 120)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        editor.changed.connect(self._follow_change)
        editor.selection_changed.connect(self._follow_selection)
        playback.moved.connect(self._follow_playhead)

    @property
    def visible_rect(self) -> Rect:
        return self.viewport.covering(QRectF(self.rect()))

    @property
    def centre(self) -> QPointF:
        return QRectF(self.rect()).center()

    def use_tool(self, tool: ViewerTool) -> None:
        if tool is not self.tool:
            self._editor.interrupted.emit()
            self.tool.deactivate()
            self.tool = tool
            tool.activate()
            self.tool_changed.emit()
            self.update()

    def set_view(self, view: ViewMode) -> None:
        self.view = view
        self.view_changed.emit()
        self.update()

    def set_viewport(self, viewport: Viewport) -> None:
        sheet, room = viewport.rect(self._editor.document.sheet.rect), QRectF(self.rect())
        dx = max(0, _MIN_VISIBLE - sheet.right()) + min(0, room.right() - _MIN_VISIBLE - sheet.left())
        dy = max(0, _MIN_VISIBLE - sheet.bottom()) + min(0, room.bottom() - _MIN_VISIBLE - sheet.top())
        self._editor.tab.state(_ChosenViewport).viewport = viewport.panned(QPointF(dx, dy))
        self._place()

    def fit(self, rect: Rect | None = None) -> None:
        """Fill the viewer with a part of the sheet; by default all of it, from now on."""
        if rect:
            self.set_viewport(Viewport.fitting(rect, QSizeF(self.size()), self.devicePixelRatioF()))
        else:
            chosen = self._editor.tab.state(_ChosenViewport)
            chosen.viewport, chosen.fit = None, True
            self._place()

    def reveal(self, rect: Rect) -> None:
        """Scroll, if need be, so that a part of the sheet is in sight."""
        if not self.focus_rect and self.visible_rect.intersection(rect) != rect:
            self.set_viewport(self.viewport.centred_on(rect, QSizeF(self.size())))

    def update_sheet(self, rect: Rect, margin: int = 3) -> None:
        """Repaint a part of the sheet, and a margin on screen round it."""
        self.update(self.viewport.rect(rect).toAlignedRect().adjusted(-margin, -margin, margin, margin))

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.DevicePixelRatioChange:
            self._place()
        return super().event(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place()

    def paintEvent(self, event: QPaintEvent) -> None:
        document, viewport = self._editor.document, self.viewport
        exposed = viewport.covering(QRectF(event.rect()))
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), QColor(theme().canvas))
            if self.focus_rect:
                exposed = exposed.intersection(self.focus_rect)
                painter.setClipRect(viewport.rect(self.focus_rect))
            self.exposed = exposed
            sheet = viewport.rect(document.sheet.rect)
            fill_checker(painter, sheet.intersected(QRectF(event.rect())), sheet.topLeft(), viewport.scale)
            self._paint_layers(painter, self.underlays)
            if not self.tiles.paint(painter, document, self.view, viewport, exposed):
                QTimer.singleShot(0, self, self.update)
            if self.shows_pixel_grid:
                paint_pixel_grid(painter, viewport, exposed.intersection(document.sheet.rect))
            if self.shows_frames:
                self._paint_layers(painter, [lambda painter, _: self._paint_frames(painter, exposed)])
            self._paint_layers(painter, [*self.overlays, self.tool.paint])

    def _paint_frames(self, painter: QPainter, exposed: Rect) -> None:
        index = self._editor.frame_index
        paint_frames(painter, self.viewport, exposed, index, self._selected, is_crowded(index, self.visible_rect))
        if self._playing_rect:
            area = self.viewport.rect(self._playing_rect)
            painter.setPen(scaled_pen(painter, theme().playhead, 2))
            painter.drawLine(area.bottomLeft(), area.bottomRight())

    def _paint_layers(self, painter: QPainter, layers: list[Overlay]) -> None:
        for paint in layers:
            painter.save()
            paint(painter, self.viewport)
            painter.restore()

    def _place(self) -> None:
        chosen, shown = self._editor.tab.state(_ChosenViewport), self.focus_rect or self._editor.document.sheet.rect
        automatic = Viewport.fitting if chosen.fit else Viewport.initial
        viewport = chosen.viewport or automatic(shown, QSizeF(self.size()), self.devicePixelRatioF())
        self.viewport = replace(viewport, ratio=self.devicePixelRatioF())
        self.viewport_changed.emit()
        self.update()

    def _follow_change(self, change: Change) -> None:
        if ChangeKind.SIZE in change.kinds:
            self.tiles = SheetTiles()
            self._place()
        self.tiles.forget(change)
        self._follow_playhead()
        if change.kinds & ~(ChangeKind.PIXELS | ChangeKind.ANIMATIONS):
            self.update()
        for region in change.regions:
            self.update_sheet(region)

    def _follow_selection(self) -> None:
        self._selected = frozenset(self._editor.selection.frames)
        self.update()

    def _follow_playhead(self) -> None:
        frame = self._playback.frame
        if (rect := frame.rect if frame else None) != self._playing_rect:
            for each in filter(None, (self._playing_rect, rect)):
                self.update_sheet(Rect(each.x, each.bottom, each.w, 0))
            self._playing_rect = rect
