"""What the Frame panel, its menu and the point tool do to the selected frames' attachment points."""

from collections.abc import Callable
from typing import Any

from core.base.errors import UserError
from core.base.geometry import Point
from core.base.names import tidied, unused_name
from core.base.progress import Progress
from core.base.wording import count_text
from core.commands import points
from core.model.animation import Frame
from core.model.document import Document
from widgets.frames.frame_edits import FrameEdits
from widgets.session.typed_field import apply_typed
from widgets.viewer.select_tool import show_in_preview

USUAL_POINTS = ("hand", "muzzle", "head")
_TRACKING_COST = 16  # for a pixel, as against looking at it once


class PointEdits:
    def __init__(self, edits: FrameEdits) -> None:
        self.frames, self.editor = edits, edits.editor
        self.name = USUAL_POINTS[0]  # the one that the point tool places and the panel shows

    @property
    def holder(self) -> Frame | None:
        """The first selected frame that has the current point."""
        return self.frames.first_with(Frame.point, self.name)

    def choose(self, name: str) -> None:
        if name != self.name:
            self.name = name
            self.frames.target_changed.emit()

    def add(self) -> None:
        """Adds a point in the middle of each frame, with the first usual name that is free."""
        frames = self.frames.frames
        taken = {point.name for frame in frames for point in frame.points}
        self.choose(next((n for n in (self.name, *USUAL_POINTS) if n not in taken), unused_name("point", taken)))
        places = {frame.id: Point(frame.rect.w // 2, frame.rect.h // 2) for frame in frames}
        self.editor.apply("Add point", lambda document: points.place_points(document, self.name, places))

    def set_place(self, axis: str, value: int) -> None:
        self._place("Set point", lambda at: at._replace(**{axis: value}))

    def nudge(self, by: Point) -> None:
        self._place("Nudge point", lambda at: Point(at.x + by.x, at.y + by.y))

    def set(self, **fields: Any) -> None:
        self._apply("Change point", lambda document: points.set_points(document, self.frames.ids, self.name, **fields))

    def copy(self) -> None:
        source, ids = self._source(), self.frames.group
        if self.editor.apply("Copy point", lambda document: points.copy_point(document, source, ids, self.name)):
            self.editor.notify(f"{len({*ids, source}):,} frames now have this “{self.name}” point.")

    def track(self) -> None:
        source, ids, name = self._source(), self.frames.group, self.name
        frames = self.editor.document.frames
        wanted = [id for id in ids if id != source and not ((own := frames[id].point(name)) and not own.unsure)]
        if not wanted:
            raise UserError(f"“{name}” is placed in all these frames. Delete it from those that are to be tracked")

        def work(document: Document, progress: Progress) -> Document:
            if source not in document.frames:
                raise UserError("The frame to track from has been deleted")
            return points.track_point(document, source, [id for id in ids if id in document.frames], name, progress)

        def done(after: Document) -> None:
            if self.editor.apply("Track point", lambda _: after, tab=tab) or tab is self.editor.tab:
                self._report(name, wanted, after)

        tab = self.editor.tab
        self.editor.compute("Track point", work, done, self.frames.cost(ids) * _TRACKING_COST)

    def rename(self, text: str) -> None:
        name = tidied(text)
        apply_typed(self.editor, "Rename point", lambda d: points.rename_points(d, self.frames.ids, self.name, name))
        self.choose(name)

    def delete(self) -> None:
        self.editor.apply("Delete point", lambda document: points.delete_points(document, self.frames.ids, self.name))

    def _report(self, name: str, ids: list[int], after: Document) -> None:
        unsure = [id for id in ids if id in after.frames and (own := after.frames[id].point(name)) and own.unsure]
        text = f"Found “{name}” in {len(ids) - len(unsure):,} of {count_text(len(ids), 'frame')}."
        if unsure:
            self.editor.notify(
                f"{text} The others are marked “?”: drag it into place there.",
                {"Go to the First": lambda: self._show(unsure[0])},
            )
        else:
            self.editor.notify(text)

    def _show(self, id: int) -> None:
        if id in self.editor.document.frames:
            self.editor.select(frames=(id,))
            show_in_preview(self.editor, self.frames.playback, id)

    def _source(self) -> int:
        """Of the selected frames that have the point, the first in which it is sure."""
        having = [(point.unsure, frame.id) for frame in self.frames.frames if (point := frame.point(self.name))]
        if not having:
            raise UserError(f"No selected frame has a point called “{self.name}”")
        return min(having, key=lambda pair: pair[0])[1]

    def _place(self, label: str, moved: Callable[[Point], Point]) -> None:
        places = {frame.id: moved(point.at) for frame in self.frames.frames if (point := frame.point(self.name))}
        self._apply(label, lambda document: points.place_points(document, self.name, places))

    def _apply(self, label: str, command: Callable[[Document], Document]) -> None:
        """A run of like changes to the same frames is one undo step."""
        self.editor.apply(label, command, (label, self.frames.ids, self.name))
