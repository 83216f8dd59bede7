"""What differs between two versions of a document, so that views redo only that."""

from dataclasses import dataclass
from enum import Flag, auto

from core.base.geometry import Rect
from core.model.document import Document
from core.model.frame_index import index_of
from core.model.transparency import Key, Mask

_MOST_REGIONS = 64  # testing every cached picture against more would cost more than redrawing it


class Kind(Flag):
    PIXELS = auto()  # the sheet looks different, for whatever reason; see `regions`
    SIZE = auto()
    LAYERS = auto()  # the list and its settings, not the layers' pixels
    PALETTE = auto()
    TRANSPARENCY = auto()  # the rule, not a mask's pixels
    FRAMES = auto()
    ANIMATIONS = auto()
    STAGE = auto()
    SWATCHES = auto()
    LINKS = auto()  # the source image and the export jobs


@dataclass(frozen=True)
class Change:
    kinds: Kind
    regions: tuple[Rect, ...] = ()

    def touches(self, rect: Rect) -> bool:
        return any(region.overlaps(rect) for region in self.regions)


def everything(document: Document) -> Change:
    return Change(~Kind(0), (document.sheet.rect,))


def change_between(before: Document, after: Document) -> Change:
    """Parts that an edit leaves alone stay the same objects, so this compares no pixels."""
    old, new = before.sheet, after.sheet
    both_masked = isinstance(before.transparency, Mask) and isinstance(after.transparency, Mask)
    differs = {
        Kind.SIZE: old.size != new.size,
        Kind.LAYERS: [a.but(plane=None) for a in old.layers] != [b.but(plane=None) for b in new.layers],
        Kind.PALETTE: old.palette != new.palette,
        Kind.TRANSPARENCY: not both_masked and before.transparency != after.transparency,
        Kind.FRAMES: before.frames is not after.frames or before.grid != after.grid,
        Kind.ANIMATIONS: before.animations is not after.animations,
        Kind.STAGE: before.stage is not after.stage,
        Kind.SWATCHES: before.swatches != after.swatches,
        Kind.LINKS: (before.source, before.jobs) != (after.source, after.jobs),
    }
    kinds = Kind(sum(kind.value for kind, changed in differs.items() if changed))
    regions = _changed_regions(before, after, kinds)
    return Change(kinds | Kind.PIXELS if regions else kinds, tuple(regions))


def _changed_regions(before: Document, after: Document, kinds: Kind) -> list[Rect]:
    rule = after.transparency
    follows_frames = isinstance(rule, Key) and rule.outside_only
    if kinds & (Kind.SIZE | Kind.LAYERS | Kind.PALETTE | Kind.TRANSPARENCY) or (
        follows_frames and Kind.FRAMES in kinds
    ):
        return [Rect.around([before.sheet.rect, after.sheet.rect])]
    pairs = [(a.plane, b.plane) for a, b in zip(before.sheet.layers, after.sheet.layers, strict=True)]
    if isinstance(before.transparency, Mask) and isinstance(rule, Mask):
        pairs.append((before.transparency.plane, rule.plane))
    regions = [region for old, new in pairs if old is not new for region in new.differences(old)]
    if len(regions) > _MOST_REGIONS:
        regions = [Rect.around(regions)]
    if follows_frames:  # one pixel can open or close the way into a whole frame
        index = index_of(after.frames)
        return [Rect.around([region, *(frame.rect for frame in index.touching(region))]) for region in regions]
    return regions
