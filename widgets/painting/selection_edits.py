"""What is done to the selected pixels or, with none selected, to the current frame."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from core.base.errors import UserError
from core.base.progress import Progress
from core.commands.inks import CLEAR, Ink
from core.commands.pixels import MASK, ink_area
from core.imaging.affine import Affine
from core.imaging.region import Region
from core.imaging.resampling import Method
from core.model.document import Document
from core.tools import copying, floating
from core.tools.floating import Floating
from core.tools.selection import BITS_A_PIXEL, Combine, combined
from core.tools.target import LEAST_AREA, Target
from core.tools.transform import Transform
from widgets.painting.clipboard import Clipboard
from widgets.painting.hints import hint_cropped
from widgets.painting.paint_context import PaintContext
from widgets.painting.transform_session import LABEL, TransformSession

Change = Callable[[Floating], Floating]

_RESAMPLING_COST = 20  # against moving a pixel
_PART_COST = 28_000  # the calls that even the smallest part takes


@dataclass(frozen=True)
class _Origin:
    """How the pixels that float were lifted or pasted, so that it can be done again with other placements."""

    document: Document
    target: Target
    marked: Region
    make: Callable[[Target], Floating]


class SelectionEdits(QObject):
    dragged = Signal()  # `shown_transform` has changed, though perhaps not yet the pixels

    def __init__(self, paint_context: PaintContext) -> None:
        super().__init__(paint_context)
        self._paint_context, self._editor = paint_context, paint_context.editor
        self.session = TransformSession(paint_context)
        self.method = Method.CLEAN
        self._clipboard = Clipboard()
        self._gesture: Hashable = None
        self._origin: _Origin | None = None
        self._editor.switched.connect(lambda: setattr(self, "_origin", None))
        self._dragged_to: Transform | None = None

    @property
    def layers(self) -> list[int]:
        """The selected layers that can be edited, or the mask."""
        chosen = [MASK] if self._paint_context.on_mask else self._editor.selection.layers
        return floating.editable_layers(self._editor.document, chosen)

    @property
    def shown_transform(self) -> Transform | None:
        """What the handles and the fields show; None with no pixels selected."""
        pixels = self._paint_context.pixels
        if pixels.region is None:
            return None
        return self._dragged_to or (pixels.floating.transform if pixels.floating else Transform(pixels.region.rect))

    def show_drag(self, transform: Transform | None) -> None:
        self._dragged_to = transform
        self.dragged.emit()

    def held(self, target: Target) -> Floating | None:
        """What floats, if an edit of `target` would go on with that."""
        pixels = self._paint_context.pixels
        return pixels.floating if pixels.floating and (pixels.region or pixels.floating.is_in(target)) else None

    def cost(self, target: Target, transform: Transform | None = None) -> int:
        """Roughly what putting the selection down costs, in pixels moved."""
        held, own = self.held(target), target.selection.rect if target.selection else target.bounds
        transform = transform or (held.transform if held else Transform(own))
        if held is not None:
            rects = [part.source.art.region.rect for part in held.parts]
        else:
            document = self._editor.document
            rects = [own if layer == MASK else ink_area(document, layer, own) for layer in self.layers]
            rects *= (1 + len(target.others)) * len(target.flips)
        spread = max(1, transform.bounds.w * transform.bounds.h / (transform.box.w * transform.box.h))
        area = round(sum(rect.w * rect.h for rect in (*rects, transform.box)) * spread)
        return area * (1 if transform.matrix.linear == Affine() else _RESAMPLING_COST) + len(rects) * _PART_COST

    def transform(
        self,
        label: str,
        change: Change,
        gesture: Hashable = None,
        copy: bool = False,
        target: Target | None = None,
        expected: Transform | None = None,
    ) -> None:
        """Lift the pixels, unless they float already, and put them down as `change` says.

        The label `LABEL` starts a transform session. `expected` is the result, by which to judge the cost.
        """
        target, layers, method = target or self._paint_context.selection_target(), self.layers, self.method
        pixels, outlined = self._paint_context.pixels, target.selection is not None
        if copy or target.selection is None:
            self._origin = None
        elif pixels.floating is None:
            before = self._editor.document
            self._origin = _Origin(before, target, target.selection, lambda to: floating.lift(before, to, layers))

        def make(document: Document) -> Floating:
            held = pixels.floating
            if held is None or not (outlined or held.is_in(target)):
                held = floating.lift(document, target, layers)
            held = change(replace(held, under=document if copy else held.under, method=method))
            return held.confined_to(None) if held.confined and not target.in_frame else held

        label = LABEL if self.session.active else label
        self._place_floating(label, make, self.cost(target, expected), outlined, gesture)

    def reshape(self, change: Callable[[Transform], Transform] = lambda same: same) -> None:
        """Changes the selected pixels' transform, as part of a transform session."""
        if (now := self.shown_transform) is not None:
            self.transform(LABEL, lambda held: held.transformed(change(held.transform)), expected=change(now))

    def begin_transform(self) -> None:
        """Shows the pivot and the box: round the selected pixels or, with none, round the current frame's art."""
        target, layers = self._paint_context.selection_target(), self.layers
        if target.selection is not None:
            self.reshape()
        else:
            self._origin = None
            lift = partial(floating.lift_cels, target=self._chosen(), layers=layers)
            self._place_floating(LABEL, lift, self.cost(self._chosen()), outlined=True)

    def set_method(self, method: Method) -> None:
        self.method = method
        if self.session.active:
            self.reshape()

    def flip(self, horizontally: bool) -> None:
        self.transform("Flip", lambda held: held.flipped(horizontally), target=self._chosen())

    def rotate(self, clockwise: bool) -> None:
        self.transform("Rotate", lambda held: held.rotated(clockwise), target=self._chosen())

    def duplicate(self) -> None:
        self.transform("Duplicate pixels", lambda held: held.moved(1, 1), copy=True)

    def fill(self) -> None:
        self._paint("Fill selection", self._paint_context.inks[0], [self._paint_context.layer])

    def delete(self) -> None:
        self._selected()
        if (held := self._paint_context.pixels.floating) is not None:
            self._paint_context.select_region(None)
            self._editor.apply("Delete pixels", held.removed)
        else:
            self._paint("Delete pixels", CLEAR, self.layers)

    def copy(self, then: Callable[[], object] | None = None) -> None:
        target, held = self._paint_context.selection_target(), self._paint_context.pixels.floating
        tab = self._editor.tab

        def done(clip: copying.CopiedPixels) -> None:
            if not clip.colours.any():
                raise UserError("There is nothing there to copy on this layer")
            self._clipboard.put(clip)
            if then and tab is self._editor.tab:
                then()

        target = replace(target, others=())
        held = held if target.selection else None
        sheet, chosen = self._editor.document.sheet, self._editor.selection.layers
        several = not self._paint_context.on_mask and len(sheet.with_members(chosen)) > 1
        layers = self.layers if several else [target.layer]  # a locked layer can be copied from
        area = target.area * len(layers)
        self._editor.compute("Copy", lambda document, _: copying.copy(document, target, held, layers), done, area)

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
        place = Region.of(copying.landing(clip, target))
        target = self._paint_context.tracker.aim(target, place)
        self._origin = _Origin(document, target, place, lambda to: copying.paste(document, to, clip))
        area = max(clip.colours[..., 0].size, LEAST_AREA) * (1 + len(target.others))
        if copying.outgrows(clip, document):
            area += document.sheet.size.w * document.sheet.size.h
        self._place_floating("Paste", lambda document: copying.paste(document, target, clip), area, outlined=True)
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

    def _paint(self, label: str, ink: Ink, layers: list[int]) -> None:
        target = self._selected()
        paint = partial(floating.paint_selected, ink=ink, layers=layers)
        self._paint_context.tracker.apply(label, target, None, paint, target.area * len(layers))

    def _place_floating(
        self, label: str, make: Callable[[Document], Floating], area: int, outlined: bool, gesture: Hashable = None
    ) -> None:
        tab, pixels = self._editor.tab, self._paint_context.pixels

        def work(document: Document, _: Progress) -> tuple[Floating, Document]:
            before, held = pixels.floating, make(document)
            return held, document if label == LABEL and held.looks_like(before) else held.stamped(document)

        def done(result: tuple[Floating, Document]) -> None:
            held, after = result
            if label == LABEL and tab is self._editor.tab:
                self.session.begin()
            pixels.hold(tab.document, after, held, outlined, continued=gesture is not None and gesture is self._gesture)
            self._gesture = gesture
            changed = after is not tab.document
            self._editor.apply(label, lambda _: after, gesture, tab)
            if changed and tab is self._editor.tab:
                self._offer_adjusting(label, held, after)
            self._paint_context.region_changed.emit()
            if gesture is None and label != LABEL:  # a drag or a nudge is watched as it crosses the edge
                hint_cropped(self._paint_context, held, tab)

        self._editor.compute(label, work, done, area)

    def _offer_adjusting(self, label: str, held: Floating, shown: Document) -> None:
        origin = self._origin
        if origin is None or held.areas[0].region.rect != origin.marked.rect:
            return

        def again(_: Document, target: Target) -> Document:
            return replace(origin.make(target), transform=held.transform, method=held.method).stamped(shown)

        self._paint_context.tracker.offer(label, origin.target, origin.marked, origin.document, again)
