"""What must hold between the parts of a document, checked before a file's word is taken for it."""

from collections.abc import Iterable

from core.document import Document
from core.geometry import Rect
from core.limits import MAX_SIDE, check_frame_count, check_size
from core.transparency import Key, Mask

_FARTHEST = 16 * MAX_SIDE  # keeps sums of coordinates well inside 32 bits


def check_soundness(document: Document) -> None:
    """Raises ValueError, or a Refusal for what is past the limits."""
    _check_sheet(document)
    check_frame_count(len(document.frames))
    for id, frame in document.frames.items():
        _need(id == frame.id, "a frame has two ids")
        check_size(*frame.rect.size)
        _need(_near([*frame.rect, *frame.pivot]), "a frame lies far outside the sheet")
        _need(all(_sound_box(box.rect) for box in frame.boxes), "a box has no size or lies far from its frame")
    for animation in document.animations:
        _need(animation.repeat >= 0, "a repeat count is negative")
        for step in animation.steps:
            _need(step.frame in document.frames, "a step shows a frame that does not exist")
            _need(step.duration.numerator > 0, "a step has no duration")
            _need(_near(step.offset), "a step is offset far from its frame")
    if grid := document.grid:
        _need(min(grid.cell) > 0 and min(grid.spacing) >= 0, "the grid's cells have no size or overlap")
        _need(_near([*grid.cell, *grid.offset, *grid.spacing]), "the grid is far larger than the sheet")
    stage = document.stage
    check_size(*stage.size)
    _need(stage.tick_rate > 0, "the tick rate is not positive")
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


def _near(coordinates: Iterable[int]) -> bool:
    return max(map(abs, coordinates)) <= _FARTHEST


def _sound_box(rect: Rect) -> bool:
    return min(rect.size) >= 0 and _near(rect)
