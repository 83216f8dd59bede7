"""What must hold between the parts of a document, checked before a file's word is taken for it."""

from collections.abc import Iterable

from core.base.limits import MAX_SIDE, check_frame_count, check_size
from core.model.document import Document
from core.model.transparency import Key, Mask
from core.timing.durations import FASTEST_RATE, SLOWEST_RATE

_FARTHEST = 16 * MAX_SIDE  # keeps sums of coordinates well inside 32 bits
_LONGEST = 10**8  # seconds


def validate_document(document: Document) -> None:
    """Raises ValueError, or a Refusal for what is past the limits."""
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
    if grid := document.grid:
        _need(max(map(abs, [*grid.cell, *grid.offset, *grid.spacing])) <= _FARTHEST, "the grid is out of range")
    stage = document.stage
    _need(SLOWEST_RATE <= stage.tick_rate <= FASTEST_RATE, "the tick rate is out of range")
    _need(_bytes(stage.background.colour or ()), "the background is not a colour")
    _need(stage.background.image is None or stage.background.image.is_rgba, "the background is not RGBA")


def _check_sheet(document: Document) -> None:
    sheet, rule = document.sheet, document.transparency
    _need(bool(sheet.layers), "there are no layers")
    for layer in sheet.layers:
        _need(layer.plane.size == sheet.size, "the layers differ in size")
        _need(layer.plane.is_rgba == (sheet.palette is None), "a layer is not in the sheet's colour mode")
        _need(_bytes([layer.opacity]), "an opacity is out of range")
    if sheet.palette is not None:
        _need(0 < len(sheet.palette) <= 256 and all(map(_bytes, sheet.palette)), "the palette is out of range")
    _need(all(map(_bytes, document.swatches)), "a swatch is not a colour")
    if isinstance(rule, Mask):
        _need(rule.plane.size == sheet.size and not rule.plane.is_rgba, "the mask does not fit the sheet")
    if isinstance(rule, Key):
        _need(_bytes([rule.index or 0]) and all(_bytes(r.low + r.high) for r in rule.ranges), "the key is out of range")


def _need(holds: bool, otherwise: str) -> None:
    if not holds:
        raise ValueError(otherwise)


def _bytes(values: Iterable[int]) -> bool:
    return all(0 <= value <= 255 for value in values)
