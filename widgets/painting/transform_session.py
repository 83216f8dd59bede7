"""A transform that is under way: from the first use of a handle or a field until it is committed or taken back."""

from dataclasses import dataclass

from core.imaging.region import Region
from core.model.document import Document
from core.tools.floating import Floating
from widgets.painting.paint_context import PaintContext

LABEL = "Transform"


@dataclass
class _Start:
    """What a tab had before its transform began. With no document, none is under way."""

    document: Document | None = None
    region: Region | None = None
    floating: Floating | None = None
    cel: tuple[int | None, int] = (None, 0)  # the current frame's id, and the layer


class TransformSession:
    """Each drag can be undone by itself meanwhile. Whatever puts the pixels down makes them all one undo step."""

    def __init__(self, paint_context: PaintContext) -> None:
        self._paint_context, self._editor = paint_context, paint_context.editor
        paint_context.region_changed.connect(self._end_if_put_down)
        self._editor.changed.connect(self._end_if_put_down)
        self._editor.selection_changed.connect(self._end_if_put_down)

    @property
    def active(self) -> bool:
        return self._editor.tab.state(_Start).document is not None and self._paint_context.pixels.floating is not None

    @property
    def under_way(self) -> bool:
        """Whether it is active, or its first change is still being worked out."""
        return self.active or any(task.label == LABEL for task in self._editor.pending(self._editor.tab))

    @property
    def _cel(self) -> tuple[int | None, int]:
        frame = self._paint_context.frame
        return frame.id if frame else None, self._paint_context.layer

    def begin(self) -> None:
        """Call just before the change that starts it."""
        if not self.active:
            self._end_if_put_down()
            start = self._editor.tab.state(_Start)
            pixels = self._paint_context.pixels
            start.document, start.region, start.floating = self._editor.document, pixels.region, pixels.floating
            start.cel = self._cel

    def commit(self) -> None:
        """The pixels stay selected, unless none were before it began."""
        self._editor.finish_pending(self._editor.tab)
        whole_cel = self.active and self._editor.tab.state(_Start).region is None
        self._paint_context.select_region(None if whole_cel else self._paint_context.pixels.region)

    def take_back(self) -> None:
        editor, start = self._editor, self._editor.tab.state(_Start)
        for task in editor.pending(editor.tab):
            if task.label == LABEL:
                task.cancel()
        if (before := start.document) is None:
            return
        held = start.floating
        self._paint_context.select_region(start.region)
        history = editor.tab.history
        if history.undo_label == LABEL and history.states[history.position - 1].document is before:
            editor.undo()
        elif editor.document.sheet is not before.sheet or editor.document.transparency is not before.transparency:
            # Something else, such as the timing, was edited meanwhile, and that is kept.
            editor.apply(
                "Take back transform", lambda now: now.but(sheet=before.sheet, transparency=before.transparency)
            )
        if held is not None:  # such as a paste, which can still be moved off what it covers
            self._paint_context.pixels.hold(editor.document, editor.document, held, start.region is not None, False)
            self._paint_context.region_changed.emit()

    def _end_if_put_down(self) -> None:
        start = self._editor.tab.state(_Start)
        if start.document is not None and self._paint_context.pixels.floating is None:
            since, start.document, start.floating = start.document, None, None
            self._editor.tab.history.merge_steps(since, LABEL)
            self._editor.tabs_changed.emit()
            if start.region is None and start.cel != self._cel:  # one cel's outline would cut the next one's art
                self._paint_context.select_region(None)
