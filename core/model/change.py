"""What differs between two versions of a document, so that views redo only that."""

from dataclasses import dataclass
from enum import Flag, auto

from core.base.geometry import Rect
from core.imaging.pixels import ink_bounds, one_per_pixel
from core.model.document import Document
from core.model.frame_index import index_of
from core.model.layer import Layer
from core.model.plane import Plane
from core.model.transparency import Key, Mask

_MOST_REGIONS = 64  # testing every cached picture against more would cost more than redrawing it
_MOST_COMPARED = 512 * 512


class ChangeKind(Flag):
    PIXELS = auto()  # the sheet looks different, for whatever reason; see `regions`
    SIZE = auto()
    LAYERS = auto()  # the list and its settings, not the layers' pixels
    CELS = auto()  # the layers' records of their cels
    PALETTE = auto()
    TRANSPARENCY = auto()  # the rule, not a mask's pixels
    FRAMES = auto()
    ANIMATIONS = auto()
    STAGE = auto()
    SWATCHES = auto()
    LINKS = auto()  # the source image and the export jobs
    VARIANTS = auto()


_CHANGES_EVERYWHERE = ChangeKind.SIZE | ChangeKind.PALETTE | ChangeKind.TRANSPARENCY


@dataclass(frozen=True)
class Change:
    kinds: ChangeKind
    regions: tuple[Rect, ...] = ()

    def touches(self, rect: Rect) -> bool:
        return any(region.overlaps(rect) for region in self.regions)


def full_change(document: Document) -> Change:
    return Change(~ChangeKind(0), (document.sheet.rect,))


def change_between(before: Document, after: Document, exact: bool = False) -> Change:
    """Parts that an edit leaves alone stay the same objects, so this compares no pixels, unless it is to be `exact`."""
    old, new = before.sheet, after.sheet
    both_masked = isinstance(before.transparency, Mask) and isinstance(after.transparency, Mask)
    restacked = len(old.layers) != len(new.layers) or old.arithmetic != new.arithmetic
    pairs = [(a, b) for a, b in zip(old.layers, new.layers, strict=False) if a is not b]
    differs = {
        ChangeKind.SIZE: old.size != new.size,
        ChangeKind.LAYERS: restacked or any(_settings(a) != _settings(b) for a, b in pairs),
        ChangeKind.CELS: restacked or any(a.cels is not b.cels for a, b in pairs),
        ChangeKind.PALETTE: old.palette != new.palette or old.recolouring != new.recolouring,
        ChangeKind.TRANSPARENCY: not both_masked and before.transparency != after.transparency,
        ChangeKind.FRAMES: before.frames is not after.frames or before.grid != after.grid,
        ChangeKind.ANIMATIONS: before.animations is not after.animations,
        ChangeKind.STAGE: before.stage is not after.stage,
        ChangeKind.SWATCHES: before.swatches != after.swatches,
        ChangeKind.LINKS: (before.source, before.pack, before.jobs) != (after.source, after.pack, after.jobs),
        ChangeKind.VARIANTS: before.variants is not after.variants,
    }
    kinds = ChangeKind(sum(kind.value for kind, changed in differs.items() if changed))
    if restacked or kinds & _CHANGES_EVERYWHERE or any(_look(a) != _look(b) for a, b in pairs):
        regions = [Rect.around([old.rect, new.rect])]
    else:
        regions = _changed_regions(before, after, pairs, exact)
    return Change(kinds | ChangeKind.PIXELS if regions else kinds, tuple(regions))


def _settings(layer: Layer) -> Layer:
    return layer.but(plane=None, cels=None)


def _look(layer: Layer) -> Layer:
    """Only the settings that change how the layer is drawn."""
    return _settings(layer).but(name="", locked=False, alpha_locked=False, collapsed=False, user_data=None)


def _changed_regions(before: Document, after: Document, pairs: list[tuple[Layer, Layer]], exact: bool) -> list[Rect]:
    rule, reframed = after.transparency, before.frames is not after.frames or before.grid != after.grid
    follows_frames = isinstance(rule, Key) and rule.outside_only
    reach = after.sheet.effects_reach
    if reframed and (follows_frames or reach is not None):
        return [after.sheet.rect]
    planes = [(a.plane, b.plane) for a, b in pairs]
    if isinstance(before.transparency, Mask) and isinstance(rule, Mask):
        planes.append((before.transparency.plane, rule.plane))
    tiles = [(old, new, region) for old, new in planes if old is not new for region in new.differences(old)]
    exact = exact and sum(region.w * region.h for _, _, region in tiles) <= _MOST_COMPARED
    regions = [_differing_part(old, new, region) if exact else region for old, new, region in tiles]
    for a, b in zip(before.sheet.layers, after.sheet.layers, strict=True) if reframed else pairs:
        if reframed or a.cels is not b.cels:
            regions += [rect for rect, _, _ in _adjustments(before, a) ^ _adjustments(after, b)]
    if len(regions) > _MOST_REGIONS:
        regions = [Rect.around(regions)]
    if reach:
        regions = [region.grown(reach).intersection(after.sheet.rect) for region in regions if not region.empty]
    if follows_frames:  # one pixel can open or close the way into a whole frame
        index = index_of(after.frames)
        return [Rect.around([region, *(frame.rect for frame in index.touching(region))]) for region in regions]
    return regions


def _differing_part(old: Plane, new: Plane, rect: Rect) -> Rect:
    return ink_bounds(one_per_pixel(old.read(rect)) != one_per_pixel(new.read(rect))).moved(rect.x, rect.y)


def _adjustments(document: Document, layer: Layer) -> set[tuple[Rect, int, int]]:
    """Where the layer's cels have an opacity or a z-index of their own, with both."""
    frames = (document.frames[id] for id in layer.adjusted_frames if id in document.frames)
    return {(frame.rect, layer.cels[frame.id].opacity, layer.cels[frame.id].z_index) for frame in frames}
