"""How large a document may be. Readers ask before they decode."""

from core.base.errors import UserError

MAX_SIDE = 65_535
MAX_PIXELS = 2**28
MAX_FRAMES = 100_000
MAX_LAYERS = 4_096
MAX_GROUP_DEPTH = 64


def check_size(width: int, height: int) -> None:
    if width < 1 or height < 1:
        raise UserError(f"a picture of {width}x{height} has no pixels")
    if max(width, height) > MAX_SIDE or width * height > MAX_PIXELS:
        raise UserError(f"{width}x{height} is past the limit of {MAX_SIDE:,} pixels a side and 268 million in all")


def check_area(pixels: int) -> None:
    if pixels > MAX_PIXELS:
        raise UserError(f"the frames hold {pixels:,} pixels or more, which is past the limit of 268 million")


def check_frame_count(count: int) -> None:
    if count > MAX_FRAMES:
        raise UserError(f"{count:,} frames are past the limit of {MAX_FRAMES:,}")


def check_layer_count(count: int) -> None:
    if count > MAX_LAYERS:
        raise UserError(f"{count:,} layers are past the limit of {MAX_LAYERS:,}")


def check_layer_area(pixels: int) -> None:
    if pixels > 4 * MAX_PIXELS:
        raise UserError("its layers hold far more than the limit of 268 million pixels")
