"""A job's settings as the artist meets them. The dialog and the command line are both built from this table."""

from collections.abc import Mapping
from enum import Enum, StrEnum, auto
from typing import NamedTuple

from core.model.blit import BlitMode, Convention
from core.model.export_job import Arrangement, BitOrder, Depth, ExportLayout, MaskTarget, Naming, Packing, PictureBits


class Control(Enum):
    NAMES = auto()
    NUMBER = auto()
    DECIMAL = auto()
    SCALES = auto()
    SECONDS = auto()
    SWITCH = auto()
    CHOICE = auto()
    COLOUR = auto()
    FILE = auto()
    TEMPLATE = auto()


class JobSetting(NamedTuple):
    field: str  # of ExportJob
    control: Control
    label: str
    help: str
    unset: str = ""  # what None, zero or nothing stands for
    choices: Mapping[StrEnum, str] = {}
    unit: str = " px"

    @property
    def flag(self) -> str:
        return "--" + _SHORT_FLAGS.get(self.field, self.field.replace("_", "-"))


_SHORT_FLAGS = {"animations": "animation", "layers": "layer", "variants": "variant", "stage_seconds": "stage"}

# fmt: off
SETTINGS = (
    JobSetting("template", Control.TEMPLATE, "Template",
        "Write the atlas's descriptor with this Jinja template", "The example: CSS animations"),
    JobSetting("animations", Control.NAMES, "Animations", "Only this animation, or these", "All"),
    JobSetting("layers", Control.NAMES, "Layers", "Only this layer or these, even if hidden", "Visible"),
    JobSetting("variants", Control.NAMES, "Variants",
        "This variant in place of the plain art; several need {variant} in the name", "Automatic"),
    JobSetting("stage_seconds", Control.SECONDS, "Record stage",
        "Record the stage for so many seconds, in place of the animations", "No", unit=" s"),
    JobSetting("scale", Control.DECIMAL, "Scale",
        "A whole number repeats pixels; any other, such as 0.5, averages them", unit="×"),
    JobSetting("enlarge_to", Control.NUMBER, "Enlarge up to",
        "Unless it is scaled, enlarge a video by a whole number, up to this width or height", "No"),
    JobSetting("more_scales", Control.SCALES, "More scales",
        "Also write copies at these scales, named NAME@2x or by {scale} in the name", "None, or such as 2, 0.5"),
    JobSetting("mode", Control.CHOICE, "Blit mode", "How frames are drawn; by default as in the preview",
        "As in the preview", {mode: mode.capitalize() for mode in BlitMode}),
    JobSetting("background", Control.COLOUR, "Background", "A colour behind the frames", "Clear"),
    JobSetting("layout", Control.CHOICE, "Layout",
        "Where the frames go; by default an atlas is packed and a sheet stays as it is", "Automatic", {
            ExportLayout.SHEET: "The sheet as it is",
            ExportLayout.PACKED: "Packed",
            ExportLayout.ROWS: "A row for each animation",
            ExportLayout.COLUMNS: "A column for each animation",
            ExportLayout.HORIZONTAL: "Horizontal strip",
            ExportLayout.VERTICAL: "Vertical strip",
            ExportLayout.GRID: "Square grid"}),
    JobSetting("padding", Control.NUMBER, "Padding", "Clear pixels between frames"),
    JobSetting("extrude", Control.NUMBER, "Extrude",
        "Repeat each frame's edge outwards, so that filtering leaves no seams"),
    JobSetting("max_size", Control.NUMBER, "Largest side",
        "Start another page rather than pass this width or height", "No cap"),
    JobSetting("trim", Control.SWITCH, "Trim clear edges", "Leave out the clear pixels round the art"),
    JobSetting("power_of_two", Control.SWITCH, "Power of two", "Round each page's sides up to a power of two"),
    JobSetting("rotate", Control.SWITCH, "Allow rotation", "Turn frames on their sides if that makes a page smaller"),
    JobSetting("merge", Control.SWITCH, "Merge duplicates",
        "Store frames that look the same only once; by default only when packed"),
    JobSetting("align", Control.SWITCH, "Align on pivots",
        "Give frames one size about their pivots, as the format has none"),
    JobSetting("names", Control.CHOICE, "Frame names", "What the game calls each frame", "Automatic",
        {Naming.OWN: "Their own", Naming.ANIMATION: "By animation: walk_0000", Naming.NUMBER: "Numbers: 0, 1, 2"}),
    JobSetting("depth", Control.CHOICE, "Pixels",
        "How pixels are stored; by default an indexed sheet keeps its palette, and any other PNG is as small as it can "
        "be with no pixel changed", "Automatic", {
            Depth.RGBA: "32-bit RGBA",
            Depth.RGB: "24-bit, on a key colour",
            Depth.RGB565: "16-bit RGB565",
            Depth.INDEXED: "8-bit indexed"}),
    JobSetting("colours", Control.NUMBER, "Colours",
        "Reduce the art to at most so many colours, besides clear, with one palette for every frame", "All", unit=""),
    JobSetting("dither", Control.SWITCH, "Dither",
        "Where colours are reduced, mix them in a pattern that holds still between frames"),
    JobSetting("key_colour", Control.COLOUR, "Key colour",
        "The colour that stands for clear; by default the sheet's own, unless the art uses it", "Automatic"),
    JobSetting("with_mask", Control.SWITCH, "Add a mask",
        "Write a mask in the same layout beside each image, named NAME-mask"),
    JobSetting("palette_strip", Control.SWITCH, "Palette strip",
        "For a shader: write column numbers in place of colours, and NAME-palette with a row for each variant"),
    JobSetting("target", Control.CHOICE, "Machine", "Pack the bits as this machine's library reads them", "Any",
        {MaskTarget.ARDUBOY: "Arduboy"}),
    JobSetting("packing", Control.CHOICE, "A byte holds", "Whether a byte is 8 pixels of a row, or of a column",
        choices={Packing.ROWS: "8 pixels of a row", Packing.COLUMNS: "8 pixels of a column"}),
    JobSetting("bit_order", Control.CHOICE, "First pixel", "The bit that holds a byte's leftmost or top pixel",
        choices={BitOrder.HIGH_FIRST: "In the highest bit", BitOrder.LOW_FIRST: "In the lowest bit"}),
    JobSetting("picture", Control.CHOICE, "Picture",
        "Add the art in black and white; by default only for a machine that wants it", "Automatic", {
            PictureBits.NONE: "None: the mask alone",
            PictureBits.INTERLEAVED: "Interleaved with the mask",
            PictureBits.SEPARATE: "Separate, before the mask"}),
    JobSetting("convention", Control.CHOICE, "Convention",
        "and-or: the mask is black on the figure and the sprite is on black; or-and: both are white",
        choices={Convention.AND_OR: "AND-OR: black figure", Convention.OR_AND: "OR-AND: white figure"}),
    JobSetting("arrangement", Control.CHOICE, "Files",
        "One mask for the whole sheet, one for each frame, or the sprite and its mask in one picture", choices={
            Arrangement.SHEET: "Whole sheet",
            Arrangement.FRAMES: "Frame by frame",
            Arrangement.SIDE_BY_SIDE: "Sprite and mask side by side"}),
    JobSetting("sprite", Control.FILE, "Sprite", "Also write the prepared sprite, to this file", "None"),
    JobSetting("soft", Control.SWITCH, "Soft: 8-bit grey", "Keep partial alpha as shades of grey"),
    JobSetting("threshold", Control.NUMBER, "Alpha threshold", "The least alpha that counts as figure", unit=""),
    JobSetting("grow", Control.NUMBER, "Grow or shrink",
        "Spread the mask by so many pixels of the sheet; if negative, shrink it"),
    JobSetting("polygons", Control.SWITCH, "Collision polygons", "Add each frame's outline, traced from its mask"),
    JobSetting("tolerance", Control.DECIMAL, "Tolerance",
        "How far a polygon may stray from the mask, in pixels of the sheet; 0 is the mask exactly", "Exact"),
    JobSetting("convex", Control.SWITCH, "Convex pieces",
        "Cut polygons into convex pieces of at most 8 vertices, as physics engines want them"),
)
# fmt: on
