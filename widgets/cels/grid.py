"""The cels under the track: a row for each layer, and a column as wide as each step."""

from functools import partial
from math import floor

from PySide6.QtCore import QEvent, QRect, Qt
from PySide6.QtGui import QColor, QHideEvent, QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from core.commands.cel_ranges import CelRange
from core.model.change import Change, ChangeKind
from core.model.layer import Layer
from core.model.transparency import Mask
from widgets.cels.cel_edits import CelEdits
from widgets.cels.cel_look import ROW_HEIGHT, CelLook, paint_cel
from widgets.cels.cel_looks import CelLooks
from widgets.cels.rows import Rows
from widgets.common.controls import one_shot
from widgets.common.drawing import faded, outline_pen
from widgets.common.theme import theme
from widgets.timeline.pixmap_cache import PixmapCache
from widgets.timeline.track import Track
from widgets.timeline.track_painter import Spans, step_spans

_FAR = 1000  # past the edge: at a high zoom a step is further off than Qt can draw


class CelGrid(QWidget):
    """While it is hidden it does no work."""

    def __init__(self, edits: CelEdits, track: Track, rows: Rows) -> None:
        super().__init__()
        self.edits, self.track, self.rows, self._editor = edits, track, rows, edits.editor
        self.looks: dict[int, dict[int, CelLook]] = {}  # by row and then by step, for those in sight
        self._looks, self._columns, self._cels = CelLooks(edits), PixmapCache(), PixmapCache()
        self._spans: Spans = {}
        self._stale = True
        self._layers: tuple[Layer, ...] = ()  # those that `looks` were made from
        self._head: int | None = None
        self._target: CelRange | None = None
        self._later = one_shot(self, lambda: self._update_rows(list(self.looks)))
        self.setAccessibleName("Cels")
        self.setMinimumHeight(ROW_HEIGHT)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        for signal in (track.scale_changed, rows.changed, edits.activity_changed):
            signal.connect(self.redraw)
        self._editor.changed.connect(self._follow_change)
        edits.step_edits.playback.moved.connect(self._follow_head)
        track.pointer_areas.append(self)

    def edge_x(self, edge: int) -> float:
        """Where a step starts. Those past the end, which a drop would add, are as long as the last."""
        count = len(self._editor.steps)
        end = self.track.edge_x(min(edge, count))
        return end + max(0, edge - count) * (end - self.track.edge_x(count - 1)) if edge > count else end

    def step_at(self, x: float) -> int:
        """-1 before the first step. Past the last, it counts on."""
        if (timing := self.track.timing) is None:
            return -1
        step, count = self.track.scale.step_at(timing, x), len(self._editor.steps)
        if step < count:
            return step
        return count + int((x - self.edge_x(count)) / max(8, self.edge_x(count + 1) - self.edge_x(count)))

    def cel_rect(self, row: int, step: int) -> QRect:
        left, right = (floor(min(max(self.edge_x(e), -_FAR), self.width() + _FAR) + 0.5) for e in (step, step + 1))
        return QRect(left, self.rows.top_of(row), right - left, ROW_HEIGHT)

    def mark_target(self, target: CelRange | None) -> None:
        """Outline the cels that a drop would replace."""
        if target != self._target:
            self._target = target
            self.update()

    def redraw(self) -> None:
        self._stale = True
        self.update()

    def showEvent(self, event: QShowEvent) -> None:
        self.rows.set_height(self.height())
        self.redraw()

    def hideEvent(self, event: QHideEvent) -> None:
        self._looks, self._layers, self.looks, self._stale = CelLooks(self.edits), (), {}, True

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().height() != event.oldSize().height():
            self.rows.set_height(self.height())
        self.redraw()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self.redraw()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._stale:
            self._compute_looks()
        for pictures in (self._columns, self._cels):
            pictures.keep_if((theme(), self.devicePixelRatioF()))
        exposed = event.rect()
        columns = [
            (s, x, w + 1) for s, (x, w, _) in self._spans.items() if x <= exposed.right() and x + w >= exposed.x()
        ]
        with QPainter(self) as painter:
            painter.setBackground(QColor(theme().canvas))
            painter.eraseRect(exposed)
            rows = [row for row in self.rows.between(exposed.top(), exposed.bottom()) if row in self.looks]
            top = self.rows.top_of(rows[0]) if rows else 0
            for step, left, width in columns if rows else ():
                looks = tuple(self.looks[row][step] for row in rows)
                area = QRect(left, top, width, len(rows) * ROW_HEIGHT)
                self._columns.put(painter, area, looks, partial(self._paint_column, looks))
            if self._head is not None:
                painter.fillRect(self._head - 1, 0, 2, self.height(), QColor(theme().playhead))
            if self._target:
                self._paint_target(painter, self._target)

    def _paint_column(self, looks: tuple[CelLook, ...], painter: QPainter, area: QRect) -> None:
        for row, look in enumerate(looks):
            self._cels.put(
                painter, QRect(0, row * ROW_HEIGHT, area.width(), ROW_HEIGHT), look, partial(paint_cel, look)
            )

    def _paint_target(self, painter: QPainter, target: CelRange) -> None:
        sheet = self._editor.document.sheet
        layers = {each for layer in target.layers for each in (layer, *sheet.groups_of(layer))}
        shown = [self.rows.list[row].number for row in self.looks]
        rows = [
            row
            for row, number in zip(self.looks, shown, strict=True)
            if number in layers and (sheet.layers[number].collapsed or not sheet.layers[number].group)
        ]
        first, last = self.step_at(0), self.step_at(self.width())
        painter.setPen(outline_pen(theme().text, 2))
        painter.setBrush(faded(theme().accent, 90))
        steps = _runs([step for step in target.steps if first <= step <= last])
        for top, bottom in _runs(rows):
            for left, right in steps:
                painter.drawRect(self.cel_rect(top, left).united(self.cel_rect(bottom, right)).adjusted(1, 1, -2, -2))

    def _compute_looks(self) -> None:
        animation, self._stale, self._head = self._editor.animation, False, self.track.head_x
        self._spans = step_spans(animation, self.track.scale, self.width()) if animation and animation.steps else {}
        self.looks = self._looks_of(list(self.rows.between(0, self.height() - 1)))

    def _looks_of(self, rows: list[int]) -> dict[int, dict[int, CelLook]]:
        self._layers = self._editor.document.sheet.layers
        numbers = [self.rows.list[row].number for row in rows]
        looks, complete = self._looks.of(numbers, self._spans.keys(), self.track.frame_uses)
        if not complete:
            self._later.start()
        return dict(zip(rows, looks, strict=True))

    def _update_rows(self, rows: list[int]) -> None:
        """Repaints only those of their cels that now look different."""
        if self._stale or not self.isVisible():
            return
        for row, looks in self._looks_of(rows).items():
            old, self.looks[row] = self.looks[row], looks
            for step, (left, width, _) in self._spans.items():
                if looks[step] != old[step]:
                    self.update(left, self.rows.top_of(row), width + 1, ROW_HEIGHT)

    def _follow_change(self, change: Change) -> None:
        if self._stale or not self.isVisible():
            return
        if change.kinds & ~(ChangeKind.PIXELS | ChangeKind.CELS | ChangeKind.LINKS | ChangeKind.SWATCHES):
            self.redraw()
            return
        old, new = self._layers, self._editor.document.sheet.layers
        changed = [row for row in self.looks if old[self.rows.list[row].number] is not new[self.rows.list[row].number]]
        masked = isinstance(self._editor.document.transparency, Mask)
        self._update_rows(list(self.looks) if masked else changed)

    def _follow_head(self) -> None:
        if self.isVisible() and (head := self.track.head_x) != self._head:
            for x in (head, self._head):
                if x is not None:
                    self.update(x - 2, 0, 4, self.height())
            self._head = head


def _runs(numbers: list[int]) -> list[tuple[int, int]]:
    """The first and last of each unbroken run in a sorted list."""
    present = set(numbers)
    firsts, lasts = ([number for number in numbers if number + side not in present] for side in (-1, 1))
    return list(zip(firsts, lasts, strict=True))
