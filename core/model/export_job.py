"""An export, as the project remembers it."""

from enum import StrEnum
from pathlib import Path

from core.base.limits import MAX_SIDE
from core.base.value import Model
from core.imaging.pixels import Rgb
from core.model.blit import BlitMode, Convention

# The least and the most of each number in a job, for the project file, the dialog and the command line alike.
RANGES: dict[str, tuple[float, float]] = {
    "scale": (0.01, 64),
    "padding": (0, 256),
    "extrude": (0, 64),
    "max_size": (0, MAX_SIDE),
    "threshold": (1, 255),
    "grow": (-64, 64),
    "tolerance": (0, 64),
    "stage_seconds": (0, 600),
    "enlarge_to": (0, 4096),
    "colours": (0, 255),
}
TEMPLATE_SUFFIXES = ".j2", ".jinja", ".jinja2"


class ExportLayout(StrEnum):
    SHEET = "sheet"  # as it is in the document
    ROWS = "rows"  # an animation a row
    COLUMNS = "columns"
    HORIZONTAL = "horizontal"
    VERTICAL = "vertical"
    GRID = "grid"  # as near square as may be
    PACKED = "packed"


class Depth(StrEnum):
    RGBA = "rgba"
    RGB = "rgb"  # 24 bits, on a key colour
    INDEXED = "indexed"
    RGB565 = "rgb565"


class Naming(StrEnum):
    OWN = "own"
    ANIMATION = "animation"
    NUMBER = "number"


class Arrangement(StrEnum):
    SHEET = "sheet"
    FRAMES = "frames"
    SIDE_BY_SIDE = "side-by-side"


class MaskTarget(StrEnum):
    ARDUBOY = "arduboy"


class Packing(StrEnum):
    ROWS = "rows"  # a byte is 8 pixels of a row
    COLUMNS = "columns"  # a byte is 8 pixels of a column; bytes run along each band of 8 rows


class BitOrder(StrEnum):
    HIGH_FIRST = "high-first"
    LOW_FIRST = "low-first"


class PictureBits(StrEnum):
    NONE = "none"
    INTERLEAVED = "interleaved"
    SEPARATE = "separate"


class ExportJob(Model, frozen=True):
    """Each format uses the fields that its row in the registry lists. None leaves the choice to the format."""

    output: Path  # absolute in memory; relative to the project in its file
    format: str  # a name in the format registry
    on_save: bool = False

    animations: tuple[str, ...] = ()  # by name; none is all
    layers: tuple[str, ...] = ()  # by name; none is those that are visible
    scale: float = 1.0
    more_scales: tuple[float, ...] = ()  # further copies, which a game shows at the same size

    stage_seconds: float = 0.0  # record the stage for so long, in place of the animations
    mode: BlitMode | None = None
    background: Rgb | None = None

    layout: ExportLayout | None = None
    trim: bool = False
    padding: int = 0  # between frames
    extrude: int = 0
    power_of_two: bool = False
    rotate: bool = False  # let the packer turn frames
    max_size: int = 0  # of a page's side; 0 is no cap
    merge: bool | None = None
    align: bool = True  # on pivots, in formats that have none
    names: Naming | None = None
    template: Path | None = None  # kept as `output` is; None is the example that ships
    depth: Depth | None = None
    key_colour: Rgb | None = None

    with_mask: bool = False
    convention: Convention = Convention.AND_OR
    soft: bool = False
    threshold: int = 128
    grow: int = 0
    arrangement: Arrangement = Arrangement.SHEET
    sprite: str = ""  # the file for a mask's prepared sprite, from the mask's folder

    polygons: bool = False  # collision polygons, in a format that may go without
    tolerance: float = 1.0  # in pixels of the sheet
    convex: bool = False

    target: MaskTarget | None = None  # of a packed mask
    packing: Packing = Packing.ROWS
    bit_order: BitOrder = BitOrder.HIGH_FIRST
    picture: PictureBits | None = None
    variants: tuple[str, ...] = ()  # by name; none is the plain art, or with {variant} or a palette strip all
    palette_strip: bool = False
    enlarge_to: int = 0  # at a scale of 1, a video is enlarged by a whole number, up to this many pixels a side
    colours: int = 0  # reduce the art to so many, besides clear; 0 keeps them all
    dither: bool = False

    def __post_init__(self) -> None:
        for name, (least, most) in RANGES.items():
            if not least <= getattr(self, name) <= most:
                raise ValueError(f"an export's {name.replace('_', ' ')} must be from {least} to {most}")
        if not all(RANGES["scale"][0] <= scale <= RANGES["scale"][1] for scale in self.more_scales):
            raise ValueError("an export's scales must be from {} to {}".format(*RANGES["scale"]))
        if not all(0 <= channel <= 255 for channel in (*(self.background or ()), *(self.key_colour or ()))):
            raise ValueError("an export's colour is not valid")
        if "\0" in f"{self.output}{self.sprite}{self.template}":
            raise ValueError("an export's file name is not valid")

    @property
    def is_whole_scale(self) -> bool:
        return self.scale % 1 == 0

    @property
    def enlargement(self) -> int:
        """The times that a writer repeats each pixel. At any other scale it is given art that is already resized."""
        return int(self.scale) if self.is_whole_scale else 1
