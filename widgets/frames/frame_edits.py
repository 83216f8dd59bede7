"""What the Frame panel, its menu and its tools do to the selected frames."""

import operator
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QObject, Signal

from core.analysis.alignment.pivots import Alignment
from core.base.errors import UserError
from core.base.geometry import Point, Rect
from core.base.names import tidied, unused_name
from core.base.progress import Progress
from core.commands import boxes, pivots
from core.commands.values import put_frames
from core.model.animation import Frame
from core.model.change import ChangeKind
from core.model.document import Document
from widgets.session.editor import Editor
from widgets.session.playback import Playback
from widgets.session.typed_field import apply_typed

USUAL_BOXES = ("hurt", "hit", "body")
_ALIGNMENT_COSTS = {Alignment.OVERLAP: 16, Alignment.STEADY: 256}  # for a pixel, as against looking at it once
_FRAME_COST = 2048  # in pixels: however small a frame is, cutting it out takes about this long


class FrameEdits(QObject):
    changed = Signal()  # the frames that are worked on, or the box
    target_changed = (
        Signal()
    )  # the box's or point's name, or the frame that stands in for a selection; `changed` follows

    def __init__(self, editor: Editor, playback: Playback) -> None:
        super().__init__(editor)
        self.editor, self.playback = editor, playback
        self.box_name = USUAL_BOXES[0]  # the one that the box tool draws and the panel shows
        self._paused_on: Frame | None = None
        self._found: dict[object, tuple[tuple[object, ...], Frame | None]] = {}
        self.target_changed.connect(self.changed)
        editor.watch(ChangeKind.FRAMES | ChangeKind.ANIMATIONS, self.changed.emit)
        editor.selection_changed.connect(self.changed)
        playback.moved.connect(self._follow_head)

    @property
    def ids(self) -> tuple[int, ...]:
        """The selected frames; or else the one on which the preview is paused."""
        paused_on = None if self.editor.selection.frames or self.playback.playing else self.playback.frame
        return (paused_on.id,) if paused_on else self.editor.selection.frames

    @property
    def frames(self) -> list[Frame]:
        return list(map(self.editor.document.frames.__getitem__, self.ids))

    @property
    def group(self) -> tuple[int, ...]:
        """For what takes several frames: those selected, if they are several, or else the animation's."""
        animation, selected = self.editor.animation, self.editor.selection.frames
        if len(selected) > 1 or animation is None:
            return selected
        return tuple(dict.fromkeys(step.frame for step in animation.steps))

    @property
    def boxed(self) -> Frame | None:
        """The first frame that has the current box."""
        return self.first_with(Frame.box, self.box_name)

    def first_with(self, part: Callable[[Frame, str], object], name: str) -> Frame | None:
        """The first frame with such a box or point. Every action's state asks, so the search is not repeated."""
        frames, ids, _ = asked = self.editor.document.frames, self.ids, name
        if part not in self._found or not all(map(operator.is_, asked, self._found[part][0])):
            marked = (frame for frame in map(frames.__getitem__, ids) if frame.boxes or frame.points)
            self._found[part] = asked, next((frame for frame in marked if part(frame, name)), None)
        return self._found[part][1]

    def choose_box(self, name: str) -> None:
        if name != self.box_name:
            self.box_name = name
            self.target_changed.emit()

    def rename(self, name: str) -> None:
        named = [frame.but(name=tidied(name)) for frame in self.frames[-1:]]
        apply_typed(self.editor, "Rename frame", lambda document: put_frames(document, named))

    def set_rect(self, rect: Rect) -> None:
        from core.commands.frame_rect import set_frame_rect  # it brings in all of slicing

        for id in self.ids[-1:]:
            self._apply("Frame rectangle", partial(set_frame_rect, id=id, rect=rect))

    def set_pivot(self, axis: str, value: int) -> None:
        moved = {frame.id: frame.pivot._replace(**{axis: value}) for frame in self.frames}
        self._apply("Set pivot", lambda document: pivots.set_pivots(document, moved))

    def nudge_pivots(self, by: Point) -> None:
        self._apply("Nudge pivot", lambda document: pivots.nudge_pivots(document, self.ids, *by))

    def preset_pivots(self, column: int, row: int, of_ink: bool) -> None:
        ids = self.ids
        self.editor.apply_with_progress(
            "Set pivot",
            lambda document, progress: pivots.preset_pivots(
                document, _existing(document, ids), column, row, of_ink, progress
            ),
            pixels=self.cost(ids) if of_ink else 0,
        )

    def align(self, method: Alignment) -> None:
        ids, before = self.group, self.editor.document.frames

        def work(document: Document, progress: Progress) -> Document:
            return pivots.align_frames(document, _existing(document, ids), method, progress)

        def show_result() -> None:
            after = self.editor.document.frames
            moved = sum(before[id].pivot != after[id].pivot for id in _existing(self.editor.document, ids))
            self.playback.set_view(trail=True)
            self.editor.notify(_alignment_text(method, moved, len(ids)))

        cost = self.cost(ids) * _ALIGNMENT_COSTS.get(method, 1)
        self.editor.apply_with_progress(
            "Steady" if method is Alignment.STEADY else "Align frames", work, show_result, cost
        )

    def add_box(self) -> None:
        """Adds a box round each frame's art, with the first usual name that is free."""
        taken = {box.name for frame in self.frames for box in frame.boxes}
        free = [name for name in (self.box_name, *USUAL_BOXES) if name not in taken]
        self.choose_box(free[0] if free else unused_name("box", taken))
        self.fit_box()

    def fit_box(self, shrink: bool = False) -> None:
        ids, name = self.ids, self.box_name
        self.editor.apply_with_progress(
            "Fit box",
            lambda document, progress: boxes.fit_boxes(document, _existing(document, ids), name, shrink, progress),
            pixels=self.cost(ids),
        )

    def set_box(self, rect: Rect) -> None:
        """Sets the current box on every selected frame that has it, at the same offset from each pivot."""
        if source := self.boxed:
            name = self.box_name
            ids = [frame.id for frame in self.frames if frame.box(name)]
            self._apply("Change box", lambda document: boxes.spread_box(document, source.id, name, rect, ids))

    def nudge_box(self, by: Point) -> None:
        name = self.box_name
        moved = {frame.id: box.rect.moved(*by) for frame in self.frames if (box := frame.box(name))}
        self._apply("Nudge box", lambda document: boxes.put_boxes(document, name, moved))

    def copy_box(self) -> None:
        if (source := self.boxed) is None:
            raise UserError(f"No selected frame has a box called “{self.box_name}”")
        ids, name = self.group, self.box_name
        if self.editor.apply("Copy box", lambda document: boxes.copy_boxes(document, source.id, ids, [name])):
            self.editor.notify(f"{len({*ids, source.id}):,} frames now have this “{name}” box.")

    def rename_box(self, text: str) -> None:
        name = tidied(text)
        apply_typed(self.editor, "Rename box", lambda d: boxes.rename_boxes(d, self.ids, self.box_name, name))
        self.choose_box(name)

    def delete_box(self) -> None:
        self.editor.apply("Delete box", lambda document: boxes.delete_boxes(document, self.ids, self.box_name))

    def _apply(self, name: str, command: Callable[[Document], Document]) -> None:
        """A run of like changes to the same frames is one undo step."""
        self.editor.apply(name, command, (name, self.ids, self.box_name))

    def cost(self, ids: Sequence[int]) -> int:
        frames = self.editor.document.frames
        return sum(frames[id].rect.w * frames[id].rect.h + _FRAME_COST for id in ids)

    def _follow_head(self) -> None:
        frame = None if self.playback.playing or self.editor.selection.frames else self.playback.frame
        if frame is not self._paused_on:
            self._paused_on = frame
            self.target_changed.emit()


def _existing(document: Document, ids: Sequence[int]) -> list[int]:
    """The ids that are still in the document: background work restarts after an edit, which may delete frames."""
    return [id for id in ids if id in document.frames]


def _alignment_text(method: Alignment, moved: int, count: int) -> str:
    if method is Alignment.STEADY:
        return f"Steadied: {moved:,} of {count:,} frames moved." if moved else "This animation is steady already."
    if moved:
        return f"Aligned by {method.value}: {moved:,} of {count:,} pivots moved."
    return f"These frames are already aligned by {method.value}."
