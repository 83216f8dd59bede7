"""What the OpenRaster reader and writer agree on: the names of blend modes, and what only Spriteloom stores."""

from msgspec import Struct

from core.base.geometry import Size
from core.model.animation import Animation, Frame
from core.model.grid import Grid
from core.model.layer import BlendMode, UserData

STACK = "stack.xml"
MERGED_IMAGE = "mergedimage.png"
FRAMES_MEMBER = "spriteloom/frames.json"
LAYER_ATTRIBUTE = "spriteloom-layer"

KRITA_MODES = {mode: f"krita:{mode}" for mode in (BlendMode.EXCLUSION, BlendMode.SUBTRACT, BlendMode.DIVIDE)}
COMPOSITE_OPS = (
    {mode: f"svg:{mode.replace('colour', 'color')}" for mode in BlendMode}
    | {BlendMode.NORMAL: "svg:src-over", BlendMode.PASS_THROUGH: "svg:src-over", BlendMode.ADDITION: "svg:plus"}
    | KRITA_MODES
)


class StoredFrames(Struct):
    size: Size  # of the canvas that they were cut from
    frames: list[Frame]
    animations: tuple[Animation, ...]
    grid: Grid | None = None


class LayerExtras(Struct, omit_defaults=True):
    """The fields of a layer that OpenRaster has no attribute for."""

    background: bool = False
    collapsed: bool = False
    reference: bool = False  # it is written hidden
    user_data: UserData = UserData()
