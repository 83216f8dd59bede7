"""Pivots, boxes and points, over the sheet."""

from PySide6.QtGui import QPainter

from core.model.animation import Frame
from core.tools.pivot import pivot_on_sheet
from widgets.frames.drawing import paint_box, paint_pivot, paint_point
from widgets.frames.point_edits import PointEdits
from widgets.viewer.viewer import SheetViewer
from widgets.viewer.viewport import Viewport

_MAX_MARKED = 600  # frames in sight; more would be a haze
_SMALLEST_NAMED = 140  # a frame on screen: in less, the names of its boxes would hide the art
_OVERHANG = 64  # how far outside its frame a mark is still looked for


class SheetOverlay:
    """Drawn for every frame with a tool that moves them; else for the selected frames while the Frame panel shows."""

    def __init__(self, points: PointEdits, viewer: SheetViewer) -> None:
        self._points, self._edits, self._viewer = points, points.frames, viewer
        self._panel_shows = False
        viewer.overlays.append(self._paint)
        self._edits.changed.connect(self._update)

    def follow_panel(self, shows: bool) -> None:
        self._panel_shows = shows
        self._viewer.update()

    @property
    def _tool(self) -> str | None:
        return self._viewer.tool.id if self._viewer.tool.id in ("pivot", "box", "point") else None

    def _update(self) -> None:
        if self._tool or self._panel_shows:
            self._viewer.update()

    def _paint(self, painter: QPainter, viewport: Viewport) -> None:
        tool, index, viewer = self._tool, self._edits.editor.frame_index, self._viewer
        if not (tool or self._panel_shows):
            return
        chosen = set(self._edits.ids)
        if tool and len(index.numbers_touching(viewer.visible_rect)) <= _MAX_MARKED:
            frames = index.touching(viewer.focus_rect or viewer.exposed.grown(_OVERHANG))
        else:
            frames = self._edits.frames if len(chosen) <= _MAX_MARKED else []
        for frame in frames:
            if tool in (None, "box"):
                self._paint_boxes(painter, viewport, frame, frame.id in chosen, named=len(chosen) == 1)
            if tool in (None, "pivot"):
                paint_pivot(painter, viewport.point(*pivot_on_sheet(frame)), frame.id in chosen)
            for point in frame.points if tool != "box" else ():
                named = chosen == {frame.id} and viewport.rect(frame.rect).height() >= _SMALLEST_NAMED
                handle = tool == "point" and frame.id in chosen and point.name == self._points.name
                paint_point(painter, viewport.point(*point.moved(*frame.rect.origin).at), point, named, handle)

    def _paint_boxes(self, painter: QPainter, viewport: Viewport, frame: Frame, chosen: bool, named: bool) -> None:
        for box in frame.boxes:
            area = viewport.rect(box.rect.moved(*frame.rect.origin))
            handles = chosen and self._tool == "box" and box.name == self._edits.box_name
            with_name = chosen and named and viewport.rect(frame.rect).height() >= _SMALLEST_NAMED
            paint_box(painter, area, box.name, with_name, handles)
