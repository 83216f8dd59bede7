"""What differs between two versions of a document, so that views redo only that."""

from dataclasses import dataclass
from enum import Flag, auto

from core.base.geometry import Rect
from core.model.document import Document
from core.model.frame_index import index_of
from core.model.transparency import Key, Mask

_MOST_REGIONS = 64  # testing every cached picture against more would cost more than redrawing it


class ChangeKind(Flag):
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
    kinds: ChangeKind
    regions: tuple[Rect, ...] = ()

    def touches(self, rect: Rect) -> bool:
        return any(region.overlaps(rect) for region in self.regions)


def full_change(document: Document) -> Change:
    return Change(~ChangeKind(0), (document.sheet.rect,))


def change_between(before: Document, after: Document) -> Change:
    """Parts that an edit leaves alone stay the same objects, so this compares no pixels."""
    old, new = before.sheet, after.sheet
    both_masked = isinstance(before.transparency, Mask) and isinstance(after.transparency, Mask)
    differs = {
        ChangeKind.SIZE: old.size != new.size,
        ChangeKind.LAYERS: [a.but(plane=None) for a in old.layers] != [b.but(plane=None) for b in new.layers],
        ChangeKind.PALETTE: old.palette != new.palette,
        ChangeKind.TRANSPARENCY: not both_masked and before.transparency != after.transparency,
        ChangeKind.FRAMES: before.frames is not after.frames or before.grid != after.grid,
        ChangeKind.ANIMATIONS: before.animations is not after.animations,
        ChangeKind.STAGE: before.stage is not after.stage,
        ChangeKind.SWATCHES: before.swatches != after.swatches,
        ChangeKind.LINKS: (before.source, before.jobs) != (after.source, after.jobs),
    }
    kinds = ChangeKind(sum(kind.value for kind, changed in differs.items() if changed))
    regions = _changed_regions(before, after, kinds)
    return Change(kinds | ChangeKind.PIXELS if regions else kinds, tuple(regions))


def _changed_regions(before: Document, after: Document, kinds: ChangeKind) -> list[Rect]:
    rule = after.transparency
    follows_frames = isinstance(rule, Key) and rule.outside_only
    if kinds & (ChangeKind.SIZE | ChangeKind.LAYERS | ChangeKind.PALETTE | ChangeKind.TRANSPARENCY) or (
        follows_frames and ChangeKind.FRAMES in kinds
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
