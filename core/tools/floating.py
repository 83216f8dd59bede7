"""Selected pixels that have been lifted or pasted, and can be moved about without harming what they pass over."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.base.geometry import Point, Rect
from core.commands.inks import Ink, keyed_entries, stored_colours
from core.commands.layout import resize_sheet
from core.commands.overflow import add_overflow, set_overflow
from core.commands.pixels import FIGURE, MASK, check_paintable, cut_layer, erase, paint, place_pixels, plane_of
from core.compositor.blending import source_over
from core.compositor.cutout import SOLID_ALPHA
from core.imaging.pixels import Bits, Pixels, Rgba, as_rgba, as_words
from core.imaging.region import Region, RegionPixels
from core.model.animation import Frame
from core.model.document import Document
from core.model.frame_index import index_of
from core.model.transparency import Key
from core.tools.target import LEAST_AREA, Target, frame_holding


@dataclass(frozen=True, eq=False)
class CopiedPixels:
    """What is copied. Other programs see only `colours`."""

    colours: Pixels  # RGBA, with no alpha where there is nothing
    entries: Pixels | None = None
    palette: tuple[Rgba, ...] | None = None
    from_pivot: Point | None = None  # where its corner was in the frame that it came from
    foreign: bool = False


@dataclass(frozen=True, eq=False)
class FloatingPart:
    outline: Region
    ink: Bits  # only these are put down, so the clear part of a selection hides nothing
    stored: Pixels
    bounds: Rect | None = None
    home: int | None = None  # the id of the frame that it was lifted from or pasted into
    overflow: RegionPixels | None = None  # what the cel had outside its frame, if the whole cel was lifted
    flipped: bool = False  # it faces the other way from the first part, so it moves and turns the other way

    @property
    def art(self) -> RegionPixels:
        own = RegionPixels(Region(self.outline.rect, self.ink), self.stored)
        return RegionPixels.stacked([self.overflow, own]) if self.overflow else own


@dataclass(frozen=True, eq=False)
class Floating:
    under: Document
    layer: int
    pieces: tuple[FloatingPart, ...]  # one for each frame that is being edited
    confined: bool = False  # it keeps to one frame at a time, but can be carried to another

    @property
    def outline(self) -> Region:
        """If it is confined, of the part that is put down, so that filling or erasing that spares the neighbours."""
        outline, bounds = self.pieces[0].outline, self.pieces[0].bounds
        if self.confined and bounds and not (inside := outline.clipped(bounds)).empty:
            return inside
        return outline

    @property
    def area(self) -> int:
        return sum(max(piece.ink.size, LEAST_AREA) for piece in self.pieces)

    def is_in(self, target: Target) -> bool:
        """Whether it was lifted from these very frames."""
        return [piece.bounds for piece in self.pieces] == [bounds for _, bounds in target.places()]

    @property
    def cropped(self) -> bool:
        """Whether some of it lies outside its bounds, and so does not show."""
        piece = self.pieces[0]
        ink = Region(piece.outline.rect, piece.ink)
        return bool(np.count_nonzero(ink.clipped(piece.bounds or ink.rect).bits) < np.count_nonzero(ink.bits))

    def confined_to(self, bounds: Rect | None) -> "Floating":
        """For a single piece. With None it may land anywhere, until it is given bounds again."""
        return replace(self, pieces=(replace(self.pieces[0], bounds=bounds),), confined=True)

    def removed(self, document: Document) -> Document:
        return document.but(sheet=self.under.sheet, transparency=self.under.transparency)

    def stamped(self, document: Document) -> Document:
        """`document`, with the pixels as they would be if the selection were put down here.

        What falls outside its bounds, or off the sheet, is kept with the cel as overflow.
        """
        check_paintable(self.under, self.layer)
        document = self.removed(document)
        for piece in self.pieces:
            art, bounds = piece.art, (piece.bounds or self.under.sheet.rect).intersection(self.under.sheet.rect)
            inside = art.clipped(bounds)
            region, pixels = inside.region, inside.pixels
            if pixels.ndim == 3 and (pixels[..., 3][region.bits] < 255).any():  # a soft edge makes no hole in the art
                pixels = source_over(cut_layer(self.under, self.layer, region.rect).keyed, np.ascontiguousarray(pixels))
            document = place_pixels(document, self.layer, region, pixels)
            if self.layer != MASK and region.rect != art.region.rect and (frame := _owner(document, piece)):
                document = add_overflow(document, self.layer, frame, art.without(Region.of(bounds)))
        return document

    def moved(self, dx: int, dy: int) -> "Floating":
        def moved(part: FloatingPart) -> FloatingPart:
            by = -dx if part.flipped else dx, dy
            return replace(part, outline=part.outline.moved(*by), overflow=part.overflow and part.overflow.moved(*by))

        return replace(self, pieces=tuple(map(moved, self.pieces)))

    def flipped(self, flip_x: bool) -> "Floating":
        return self._turned(np.fliplr if flip_x else np.flipud)

    def rotated(self, clockwise: bool) -> "Floating":
        return self._turned(lambda array: np.rot90(array, -1 if clockwise else 1))

    def _turned(self, first_turn: Callable[[NDArray[Any]], NDArray[Any]]) -> "Floating":
        def turned(piece: FloatingPart) -> FloatingPart:
            turn = (lambda array: np.fliplr(first_turn(np.fliplr(array)))) if piece.flipped else first_turn
            (x, y, w, h), bits = piece.outline.rect, turn(piece.outline.bits)
            height, width = bits.shape
            left = w // 2 - width // 2
            rect = Rect(x + (w - width - left if piece.flipped else left), y + h // 2 - height // 2, width, height)
            overflow = piece.overflow and _turned_about(piece.overflow, piece.outline.rect, rect, turn)
            return replace(
                piece, outline=Region(rect, bits), ink=turn(piece.ink), stored=turn(piece.stored), overflow=overflow
            )

        return replace(self, pieces=tuple(map(turned, self.pieces)))


def _turned_about(
    art: RegionPixels, old: Rect, new: Rect, turn: Callable[[NDArray[Any]], NDArray[Any]]
) -> RegionPixels:
    """Art turned along with the rectangle `old`, which becomes `new`."""
    reach = art.region.rect
    margin = max(0, old.x - reach.x, old.y - reach.y, reach.right - old.right, reach.bottom - old.bottom)
    room = old.grown(margin)
    blank = RegionPixels(
        Region(room, np.zeros((room.h, room.w), bool)), np.zeros((room.h, room.w, *art.pixels.shape[2:]), np.uint8)
    )
    whole = RegionPixels.stacked([blank, art])
    return RegionPixels(Region(new.grown(margin), turn(whole.region.bits)), turn(whole.pixels)).trimmed()


def _owner(document: Document, piece: FloatingPart) -> Frame | None:
    """The frame whose cel keeps what a piece has outside its bounds."""
    home = document.frames.get(piece.home) if piece.home is not None else None
    if piece.bounds is None:
        return frame_holding(document, piece.outline.rect.intersection(document.sheet.rect)) or home
    if home and home.rect == piece.bounds:
        return home
    return next(
        (frame for frame in index_of(document.frames).touching(piece.bounds) if frame.rect == piece.bounds), home
    )


def selected(target: Target) -> list[tuple[Region, Rect | None]]:
    """In each frame, what is selected and the bounds that it must keep to. With no selection it is the whole frame."""
    if target.selection is None:
        return [(Region.of(bounds), bounds) for _, bounds in target.places()]
    if not target.others and not target.fenced:
        return [(target.selection, None)]
    return [(placement.region(target.selection), bounds) for placement, bounds in target.places()]


def _piece(document: Document, layer: int, outline: Region, bounds: Rect | None) -> FloatingPart:
    stored = plane_of(document, layer).read(outline.rect)
    shows = stored > 0 if layer == MASK else cut_layer(document, layer, outline.rect).ink
    inside = outline.clipped(bounds or outline.rect).bits_in(outline.rect)
    return FloatingPart(outline, shows & inside, stored, bounds)


def paint_selected(document: Document, target: Target, ink: Ink) -> Document:
    return paint(document, target.layer, [part.clipped(bounds or part.rect) for part, bounds in selected(target)], ink)


def _homes(target: Target) -> list[int | None]:
    """The id of the frame for each of the parts that `selected` gives."""
    return [frame.id for frame in (target.frame, *target.others)] if target.frame else [None]


def lift(document: Document, target: Target) -> Floating:
    """With no selection it lifts whole cels, with what they have outside their frames."""
    pieces = tuple(
        replace(_piece(document, target.layer, *part), home=home, flipped=placement.flipped)
        for part, home, (placement, _) in zip(selected(target), _homes(target), target.places(), strict=False)
    )
    under = erase(document, target.layer, [Region(piece.outline.rect, piece.ink) for piece in pieces])
    if target.selection is None and target.layer != MASK:
        kept = document.sheet.layers[target.layer].overflows
        pieces = tuple(
            replace(piece, overflow=kept[piece.home].art.moved(*document.frames[piece.home].rect.origin))
            if piece.home in kept
            else piece
            for piece in pieces
        )
        for frame in kept.keys() & {piece.home for piece in pieces}:
            under = set_overflow(under, target.layer, frame, None)
    lifted, home = Floating(under, target.layer, pieces), _confining_frame(document, target)
    if home and target.selection and target.selection.rect.intersection(home) == target.selection.rect:
        return lifted.confined_to(home)
    return lifted


def _confining_frame(document: Document, target: Target) -> Rect | None:
    """The frame to keep to, unless the target has stricter bounds or the frame has no neighbours to protect."""
    if target.in_frame and target.frame and not target.others and not target.fenced and len(document.frames) > 1:
        return target.frame.rect
    return None


def copy(document: Document, target: Target, floating: Floating | None = None) -> CopiedPixels:
    """What floats, if anything does, without what lies under it."""
    piece = floating.pieces[0] if floating else _piece(document, target.layer, *selected(target)[0])
    rect, palette = piece.outline.rect, document.sheet.palette
    words = np.uint32(0xFFFFFFFF) if target.layer == MASK else as_words(document.sheet.colours_of(piece.stored))
    colours = as_rgba(np.where(piece.ink, words, np.uint32(0)))
    frame = target.frame
    from_pivot = None
    if frame is not None and rect.intersection(frame.rect) == rect:
        from_pivot = Point(rect.x - frame.rect.x - frame.pivot.x, rect.y - frame.rect.y - frame.pivot.y)
    indexed = palette is not None and target.layer != MASK
    return CopiedPixels(colours, piece.stored if indexed else None, palette, from_pivot)


def landing(clip: CopiedPixels, target: Target) -> Rect:
    """Where it was in its own frame; else on the selection, or in the middle of the frame."""
    height, width = clip.colours.shape[:2]
    frame = target.frame
    if frame is not None and clip.from_pivot is not None:
        rect = Rect(*clip.from_pivot, width, height).moved(*frame.rect.origin).moved(*frame.pivot)
        if rect.overlaps(frame.rect):
            return rect
    room = target.selection.rect if target.selection else frame.rect if frame else target.bounds
    return Rect(room.x + max(0, room.w - width) // 2, room.y + max(0, room.h - height) // 2, width, height)


def outgrows(clip: CopiedPixels, document: Document) -> bool:
    height, width = clip.colours.shape[:2]
    return bool(width > document.sheet.size.w or height > document.sheet.size.h)


def paste(document: Document, target: Target, clip: CopiedPixels) -> Floating:
    """Unless paint keeps to the frame, the sheet grows for a picture that is larger than it is."""
    check_paintable(document, target.layer)
    outline, sheet = Region.of(landing(clip, target)), document.sheet.rect
    home = _confining_frame(document, target)
    if home and clip.from_pivot is None and (chosen := target.selection):
        if chosen.rect.intersection(home) != chosen.rect and chosen.rect.intersection(outline.rect) == outline.rect:
            home = None  # it fits a selection that the artist drew across frames
        elif frame_holding(document, outline.rect) is None:
            home = None  # on a spare part of the sheet
        elif not home.contains(outline.rect.origin):
            outline = Region.of(landing(clip, replace(target, selection=None)))
    if outgrows(clip, document) and not home and not target.others and not target.fenced:
        outline = Region.of(Rect(0, 0, *outline.rect.size))
        document = resize_sheet(document, Rect.around([sheet, outline.rect]))
    document, ink, stored = _stored(document, target.layer, clip)
    parts = selected(replace(target, selection=outline))
    pieces = (
        FloatingPart(part, placement.array(ink), placement.array(stored), bounds, id, flipped=placement.flipped)
        for (part, bounds), id, (placement, _) in zip(parts, _homes(target), target.places(), strict=False)
    )
    pasted = Floating(document, target.layer, tuple(pieces))
    return pasted.confined_to(home) if home else pasted


def _stored(document: Document, layer: int, clip: CopiedPixels) -> tuple[Document, Bits, Pixels]:
    alpha, rule = clip.colours[..., 3], document.transparency
    if layer == MASK:
        return document, alpha >= SOLID_ALPHA, np.broadcast_to(FIGURE, alpha.shape)
    ink = alpha > 0
    if clip.foreign and isinstance(rule, Key) and (alpha == 255).all():  # from a program that has no alpha
        table = document.sheet.palette_table
        key = rule if table is None else Key.of(*(tuple(c[:3].tolist()) for c in table[keyed_entries(document)]))
        ink &= ~key.matches(clip.colours, None)
    if clip.entries is not None and clip.palette == document.sheet.palette:
        return document, ink, clip.entries
    stored = np.zeros(clip.colours.shape if document.sheet.palette is None else alpha.shape, np.uint8)
    document, stored[ink] = stored_colours(document, clip.colours[ink])
    return document, ink, stored
