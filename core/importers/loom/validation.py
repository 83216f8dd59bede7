"""What must hold between the parts of a document, checked before a file's word is taken for it."""

from collections.abc import Iterable

from core.base.limits import MAX_GROUP_DEPTH, MAX_SIDE, check_frame_count, check_layer_count, check_size
from core.model.animation import MAX_REACH
from core.model.document import Document
from core.model.grid import Grid
from core.model.layer import BlendMode, Layer
from core.model.source import Source
from core.model.transparency import Key, Mask
from core.model.variant import MAX_VARIANTS, PLAIN
from core.timing.durations import FASTEST_RATE, SLOWEST_RATE

_FARTHEST = 16 * MAX_SIDE  # keeps sums of coordinates well inside 32 bits
_LONGEST = 10**8  # seconds


def validate_document(document: Document) -> None:
    """Raises ValueError, or a UserError for what is past the limits."""
    _check_sheet(document)
    check_frame_count(len(document.frames))
    for id, frame in document.frames.items():
        _need(id == frame.id, "a frame has two ids")
        check_size(*frame.rect.size)
        _need(all(min(box.rect.size) >= 0 for box in frame.boxes), "a box has a negative size")
    for animation in document.animations:
        _need(animation.repeat <= 2**32, "a repeat count is out of range")
        for step in animation.steps:
            _need(step.frame in document.frames, "a step shows a frame that does not exist")
            _need(step.duration.numerator < _LONGEST * step.duration.denominator, "a step lasts for years")
    _check_grid(document.grid)
    for source in document.sources:
        _check_source(source)
        _need((source.recipe is None) == (source is document.source), "only the sources of a pack have recipes")
    names = [PLAIN, *(variant.name for variant in document.variants)]
    _need(len(set(names)) == len(names) <= MAX_VARIANTS + 1, "there are too many variants, or two have one name")
    for variant in document.variants:
        _need(all(_bytes(old + new) for old, new in variant.colours), "a variant's colour is not valid")
    stage = document.stage
    _need(SLOWEST_RATE <= stage.tick_rate <= FASTEST_RATE, "the tick rate is out of range")
    _need(_bytes(stage.background.colour or ()), "the background is not a colour")
    _need(stage.background.image is None or stage.background.image.is_rgba, "the background is not RGBA")


def _check_source(source: Source) -> None:
    groups = {0}
    for id, layer in (source.layers or {}).items():
        _need(id > 0 and layer.parent in groups, "a layer of the source does not follow its group")
        groups |= {id} if layer.group else set()
    _need(all(max(map(abs, rect)) <= MAX_REACH for rect in source.cuts.values()), "a cut is out of range")
    if recipe := source.recipe:
        _need(source.layers is not None and source.parts is not None, "a source of the pack has no place")
        _check_key(recipe.key or Key())
        _check_grid(recipe.grid)


def _check_key(key: Key) -> None:
    _need(_bytes([key.index or 0]) and all(_bytes(r.low + r.high) for r in key.ranges), "the key is out of range")


def _check_grid(grid: Grid | None) -> None:
    if grid:
        _need(max(map(abs, [*grid.cell, *grid.offset, *grid.spacing])) <= _FARTHEST, "the grid is out of range")


def _check_sheet(document: Document) -> None:
    sheet, rule = document.sheet, document.transparency
    _need(bool(sheet.pixel_layers), "there are no layers")
    check_layer_count(len(sheet.layers))
    _need(len(sheet.numbers) == len(sheet.layers), "two layers have one id")
    open_groups = [0]
    for layer in sheet.layers:
        _need(layer.parent in open_groups, "a layer does not follow its group")
        open_groups = [*open_groups[: open_groups.index(layer.parent) + 1], *([layer.id] if layer.group else [])]
        _need(len(open_groups) <= MAX_GROUP_DEPTH + 2, "groups are nested too deep")
        _check_layer(document, layer)
    if sheet.palette is not None:
        _need(0 < len(sheet.palette) <= 256 and all(map(_bytes, sheet.palette)), "the palette is out of range")
    _need(all(map(_bytes, document.swatches)), "a swatch is not a colour")
    if isinstance(rule, Mask):
        _need(rule.plane.size == sheet.size and not rule.plane.is_rgba, "the mask does not fit the sheet")
    if isinstance(rule, Key):
        _check_key(rule)


def _check_layer(document: Document, layer: Layer) -> None:
    is_rgba = document.sheet.palette is None
    _need(layer.plane.size == document.sheet.size, "the layers differ in size")
    _need(layer.plane.is_rgba == is_rgba, "a layer is not in the sheet's colour mode")
    _need(layer.group or layer.blend is not BlendMode.PASS_THROUGH, "a layer that is no group passes through")
    _need(layer.cels.keys() <= document.frames.keys(), "a cel is in a frame that does not exist")
    labels = [
        *(layer.effects.colours if layer.effects else ()),
        layer.user_data.colour,
        *(cel.user_data.colour for cel in layer.cels.values()),
    ]
    _need(all(_bytes(colour) for colour in labels if colour), "a label or effect has no valid colour")
    for frames in layer.links.values():
        _need(len({document.frames[id].rect.size for id in frames}) == 1, "linked cels differ in size")
    for overflow in layer.overflows.values():
        fits = (
            overflow.pixels.is_rgba == is_rgba
            and not overflow.ink.is_rgba
            and overflow.ink.size == overflow.pixels.size
        )
        _need(fits and max(map(abs, overflow.origin)) <= _FARTHEST, "a cel's overflow does not fit it")


def _need(holds: bool, otherwise: str) -> None:
    if not holds:
        raise ValueError(otherwise)


def _bytes(values: Iterable[int]) -> bool:
    return all(0 <= value <= 255 for value in values)
