"""A dialog that tries a command on one frame at a time, and shows that frame before and after."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QGridLayout, QWidget

from core.base.geometry import Rect
from core.commands.layout import excerpt
from core.commands.scope import Scope
from core.compositor.cutout import Cutout, cut_out
from core.imaging.pixels import Pixels, as_words
from core.model.animation import Frame
from core.model.document import Document
from widgets.cleanup.scoped_command import Scoped, apply_scoped
from widgets.common.controls import NumberBox, SegmentedControl, label
from widgets.common.images import ImageView
from widgets.painting.paint_context import PaintContext
from widgets.session.form_dialog import FormDialog

_MAX_SEEN = 192  # a side of the part of a large frame that is tried
_MARGIN = 16  # round it, for a command that looks past the frame or grows it


class PreviewDialog(FormDialog):
    """Override `command`; and `preview_pixels`, if what it changes does not show in the keyed picture."""

    def __init__(
        self,
        parent: QWidget,
        paint_context: PaintContext,
        title: str,
        about: str,
        scoped: bool = True,
        picture_size: tuple[int, int] = (270, 240),
    ) -> None:
        super().__init__(parent, title, "Apply", about)
        self.paint_context, self.document = paint_context, paint_context.editor.document
        self._frames = paint_context.editor.frame_index
        self._chosen, self.region = paint_context.editor.selection.frames, paint_context.pixels.region
        self.before, self._after = ImageView("Before"), ImageView("After")
        self.seen = self.document.sheet.rect  # the part of the sheet in the pictures
        pictures = QGridLayout()
        for column, view in enumerate((self.before, self._after)):
            view.setMinimumSize(*picture_size)
            pictures.addWidget(label(view.accessibleName(), "heading"), 0, column)
            pictures.addWidget(view, 1, column)
        pictures.setRowStretch(1, 1)
        self.column.insertLayout(1, pictures, 1)

        self._number = NumberBox("Preview frame", 0, max(0, len(self._frames.frames) - 1), tip="The frame shown above")
        self._number.setWrapping(True)
        if frame := paint_context.untracked_selection_target().frame:
            self._number.setValue(self._frames.numbers[frame.id])
        self.add_field("Preview frame", self._number)
        self.fields.setRowVisible(self._number, len(self._frames.frames) > 1)
        self.where = SegmentedControl(
            "Apply to",
            {
                "all": ("All frames", "Every frame"),
                "frames": (f"Selected frames ({len(self._chosen):,})", "Only the selected frames"),
                "pixels": ("Selected pixels", "Only inside the marching ants"),
            },
        )
        self.where.buttons["frames"].setEnabled(bool(self._chosen))
        self.where.buttons["pixels"].setEnabled(self.region is not None)
        self.where.show_value("pixels" if self.region else "frames" if len(self._chosen) > 1 else "all")
        self.add_field("Apply to", self.where)
        self.fields.setRowVisible(self.where, scoped)
        self.accepted.connect(self.apply)

    def command(self) -> Scoped:
        """The command for the fields' current values. It may run on another thread, so it must not read widgets."""
        raise NotImplementedError

    def preview_pixels(self, cutout: Cutout) -> Pixels:
        return cutout.keyed

    def refresh(self) -> None:
        frames = self._frames.frames
        frame = frames[self._number.value()] if frames else None
        seen = self.seen = self._part_of(frame.rect if frame else self.document.sheet.rect)
        if seen.overlaps(self.document.sheet.rect):
            trial = partial(_try_command, self.document, self.command(), self.scope(), frame, seen)
            self.show_outcome_later(self.paint_context.editor.tasks, trial, self._show)
        else:
            self.show_outcome("This frame is off the sheet.")

    def _show(self, cutouts: list[Cutout]) -> str:
        old, new = (np.ascontiguousarray(self.preview_pixels(cutout)) for cutout in cutouts)
        self.before.show_pixels(old)
        self._after.show_pixels(new)
        changed = np.count_nonzero((as_words(old) != as_words(new)) & ((old[..., 3] | new[..., 3]) > 0))
        return f"Pixels that change in this picture: {changed:,}." if changed else "Nothing changes in this picture."

    def _part_of(self, rect: Rect) -> Rect:
        """Of a large frame, the part nearest the middle of the viewer."""
        w, h, view = min(rect.w, _MAX_SEEN), min(rect.h, _MAX_SEEN), self.paint_context.viewer.visible_rect
        x = min(max(view.x + (view.w - w) // 2, rect.x), rect.right - w)
        return Rect(x, min(max(view.y + (view.h - h) // 2, rect.y), rect.bottom - h), w, h)

    def scope(self) -> Scope:
        where = self.where.value if self.fields.isRowVisible(self.where) else "all"
        return Scope(self._chosen if where == "frames" else None, self.region if where == "pixels" else None)

    def apply(self) -> None:
        apply_scoped(self.paint_context, self.windowTitle(), self.command(), self.scope())


def _try_command(document: Document, command: Scoped, scope: Scope, frame: Frame | None, seen: Rect) -> list[Cutout]:
    """`seen` before and after, worked out on a copy of only that part of the sheet."""
    room = seen.grown(_MARGIN).intersection(document.sheet.rect)
    before, seen = excerpt(document, room), seen.within(room)
    ids = None if frame is None else [frame.id] if scope.frames is None or frame.id in scope.frames else []
    after = command(before, Scope(ids, scope.selection and scope.selection.moved(-room.x, -room.y)))
    if frame and frame.rect.size == seen.size:
        seen = after.frames[frame.id].rect  # an outline may have grown it
    return [cut_out(before, seen), cut_out(after, seen)]
