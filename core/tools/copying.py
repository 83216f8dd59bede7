"""Copies selected pixels, and pastes them as floating ones."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.base.geometry import Point, Rect
from core.commands.inks import keyed_entries, stored_colours
from core.commands.layout import resize_sheet
from core.commands.pixels import FIGURE, MASK, check_paintable
from core.compositor.blending import source_over
from core.compositor.cutout import SOLID_ALPHA
from core.imaging.pixels import Bits, Pixels, Rgba, as_rgba, as_words
from core.imaging.region import Region, RegionPixels
from core.imaging.resampling import Resampler
from core.model.document import Document
from core.model.transparency import Key
from core.tools.floating import Floating, FloatingPart, art_in, confining_frame, distinct_cels, selected
from core.tools.target import Target, frame_holding
from core.tools.transform import Transform


@dataclass(frozen=True, eq=False)
class CopiedPixels:
    """What is copied. Other programs see only `colours`."""

    colours: Pixels  # RGBA, with no alpha where there is nothing
    entries: Pixels | None = None
    palette: tuple[Rgba, ...] | None = None
    from_pivot: Point | None = None  # where its corner was in the frame that it came from
    foreign: bool = False


def copy(
    document: Document, target: Target, floating: Floating | None = None, layers: Sequence[int] = ()
) -> CopiedPixels:
    """What floats, if anything does, without what lies under it. Several layers are copied as one."""
    area, palette = selected(target)[0], document.sheet.palette
    rect = floating.transform.bounds if floating else area.region.rect
    arts = floating.held_art if floating else [art_in(document, layer, area) for layer in layers or [target.layer]]
    colours = np.zeros((rect.h, rect.w, 4), np.uint8)
    entries = np.zeros((rect.h, rect.w), np.uint8) if palette is not None and target.layer != MASK else None
    for art in (art.clipped(rect) for art in arts):
        ink, part = art.region.bits, art.region.rect.within(rect).slices
        if art.region.empty:
            continue
        stored = np.ascontiguousarray(art.pixels)
        words = np.uint32(0xFFFFFFFF) if target.layer == MASK else as_words(document.sheet.colours_of(stored))
        own = as_rgba(np.where(ink, words, np.uint32(0)))
        colours[part] = source_over(colours[part].copy(), own) if colours[part].any() else own
        if entries is not None:
            np.copyto(entries[part], stored, where=ink)
    frame, from_pivot = target.frame, None
    if frame is not None and rect.intersection(frame.rect) == rect:
        from_pivot = Point(rect.x - frame.rect.x - frame.pivot.x, rect.y - frame.rect.y - frame.pivot.y)
    return CopiedPixels(colours, entries, palette, from_pivot)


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
    home = confining_frame(document, target)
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
    areas = selected(replace(target, selection=outline, mirror_x=False, mirror_y=False))
    table = None if target.layer == MASK else document.sheet.palette_table
    parts = (
        FloatingPart(
            target.layer, number, Resampler(RegionPixels(Region(areas[number].region.rect, ink), stored), table)
        )
        for number in distinct_cels(document, target.layer, areas)
    )
    pasted = Floating(document, tuple(areas), tuple(parts), Transform(outline.rect))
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
