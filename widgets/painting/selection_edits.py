"""What is done to the selected pixels or, with none selected, to the current frame."""

from collections.abc import Callable, Hashable
from dataclasses import replace

from core.base.errors import UserError
from core.base.progress import Progress
from core.commands.inks import CLEAR, Ink
from core.imaging.region import Region
from core.model.document import Document
from core.tools import floating
from core.tools.floating import Floating
from core.tools.selection import BITS_A_PIXEL, Combine, combined
from core.tools.target import LEAST_AREA, Target
from widgets.painting.clipboard import Clipboard
from widgets.painting.hints import hint_cropped
from widgets.painting.paint_context import PaintContext

Transform = Callable[[Floating], Floating]


class SelectionEdits:
    def __init__(self, paint_context: PaintContext) -> None:
        self._paint_context, self._editor = paint_context, paint_context.editor
        self._clipboard = Clipboard()
        self._gesture: Hashable = None

    def transform(
        self, label: str, move: Transform, gesture: Hashable = None, copy: bool = False, target: Target | None = None
    ) -> None:
        """Lift the pixels, unless they float already, and put them down as `move` says."""
        pixels, target = self._paint_context.pixels, target or self._paint_context.selection_target()

        def make(document: Document) -> Floating:
            held = pixels.floating
            if held is None or (pixels.region is None and not held.is_in(target)):
                held = floating.lift(document, target)
            held = move(replace(held, under=document) if copy else held)
            return held.confined_to(None) if held.confined and not target.in_frame else held

        self._place_floating(label, make, target.area, target.selection is not None, gesture)

    def flip(self, horizontally: bool) -> None:
        self.transform("Flip", lambda held: held.flipped(horizontally), target=self._chosen())

    def rotate(self, clockwise: bool) -> None:
        self.transform("Rotate", lambda held: held.rotated(clockwise), target=self._chosen())

    def duplicate(self) -> None:
        self.transform("Duplicate pixels", lambda held: held.moved(1, 1), copy=True)

    def fill(self) -> None:
        self._paint("Fill selection", self._paint_context.inks[0])

    def delete(self) -> None:
        self._selected()
        if (held := self._paint_context.pixels.floating) is not None:
            self._paint_context.select_region(None)
            self._editor.apply("Delete pixels", held.removed)
        else:
            self._paint("Delete pixels", CLEAR)

    def copy(self, then: Callable[[], object] | None = None) -> None:
        target, held = self._paint_context.selection_target(), self._paint_context.pixels.floating
        tab = self._editor.tab

        def done(clip: floating.CopiedPixels) -> None:
            if not clip.colours.any():
                raise UserError("There is nothing there to copy on this layer")
            self._clipboard.put(clip)
            if then and tab is self._editor.tab:
                then()

        target = replace(target, others=())
        held = held if target.selection else None
        self._editor.compute("Copy", lambda document, _: floating.copy(document, target, held), done, target.area)

    def cut(self) -> None:
        self._selected()
        region = self._paint_context.pixels.region

        def delete_what_was_copied() -> None:
            if self._paint_context.pixels.region is not region:
                raise UserError("The pixels were copied but not cut, because the selection changed meanwhile")
            self.delete()

        self.copy(delete_what_was_copied)

    def paste(self) -> None:
        clip, target, document = self._clipboard.get(), self._paint_context.frame_target(), self._editor.document
        self._paint_context.visit(target.frame)
        area = max(clip.colours[..., 0].size, LEAST_AREA) * (1 + len(target.others))
        if floating.outgrows(clip, document):
            area += document.sheet.size.w * document.sheet.size.h
        self._place_floating("Paste", lambda document: floating.paste(document, target, clip), area, outlined=True)
        if not target.bounds.overlaps(self._paint_context.viewer.visible_rect):
            self._paint_context.viewer.reveal(target.bounds)

    def select_all(self) -> None:
        """Selects the current frame's pixels; or, if they are selected already, the whole sheet."""
        sheet, region = self._editor.document.sheet.rect, self._paint_context.pixels.region
        frame = self._paint_context.frame_target().bounds.intersection(sheet)
        again = region is not None and region.rect == frame and self._paint_context.focus is None
        self._paint_context.select_region(Region.of(sheet if again or frame.empty else frame))

    def invert_selection(self) -> None:
        """Inverts the selection within its frame, or within the sheet if it spans frames."""
        bounds, region = self._paint_context.selection_target().bounds, self._paint_context.pixels.region
        if region is not None:
            whole = bounds if region.rect.intersection(bounds) == region.rect else self._editor.document.sheet.rect
            room = Region.of(whole.intersection(self._editor.document.sheet.rect))
            self._paint_context.select_found(
                lambda _: combined(room, region, Combine.SUBTRACT), room.bits.size // BITS_A_PIXEL
            )

    def _chosen(self) -> Target:
        """With no pixels selected, a menu command is for all the selected frames."""
        target, frames = self._paint_context.selection_target(), self._editor.document.frames
        if target.selection is not None:
            return target
        self._paint_context.visit(target.frame)
        if target.others or self._paint_context.focus is not None:
            return target
        return replace(
            target, others=tuple(frames[id] for id in self._editor.selection.frames if frames[id] is not target.frame)
        )

    def _selected(self) -> Target:
        if self._paint_context.pixels.region is None:
            raise UserError("No pixels are selected; drag round some with the marquee (M)")
        return self._paint_context.selection_target()

    def _paint(self, label: str, ink: Ink) -> None:
        target = self._selected()
        self._editor.apply_slowly(label, lambda before: floating.paint_selected(before, target, ink), None, target.area)

    def _place_floating(
        self, label: str, make: Callable[[Document], Floating], area: int, outlined: bool, gesture: Hashable = None
    ) -> None:
        tab, pixels = self._editor.tab, self._paint_context.pixels

        def work(document: Document, _: Progress) -> tuple[Floating, Document]:
            held = make(document)
            return held, held.stamped(document)

        def done(result: tuple[Floating, Document]) -> None:
            held, after = result
            pixels.hold(tab.document, after, held, outlined, continued=gesture is not None and gesture is self._gesture)
            self._gesture = gesture
            self._editor.apply(label, lambda _: after, gesture, tab)
            self._paint_context.region_changed.emit()
            if gesture is None:  # a drag or a nudge is watched as it crosses the edge
                hint_cropped(self._paint_context, held, tab)

        self._editor.compute(label, work, done, area)
