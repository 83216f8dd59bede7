"""A job's settings as the artist meets them. The dialog and the command line are both built from this table."""

from collections.abc import Mapping
from enum import Enum, StrEnum, auto
from typing import NamedTuple

from core.model.blit import BlitMode, Convention
from core.model.export_job import Arrangement, Depth, ExportLayout, Naming


class Control(Enum):
    NAMES = auto()
    NUMBER = auto()
    SECONDS = auto()
    SWITCH = auto()
    CHOICE = auto()
    COLOUR = auto()
    FILE = auto()


class JobSetting(NamedTuple):
    field: str  # of ExportJob
    flag: str
    control: Control
    label: str
    help: str
    unit: str = ""
    unset: str = ""  # what None, zero or nothing stands for
    choices: Mapping[StrEnum, str] = {}


def _choice(field: str, label: str, help: str, choices: Mapping[StrEnum, str], unset: str = "") -> JobSetting:
    return JobSetting(field, f"--{field}", Control.CHOICE, label, help, unset=unset, choices=choices)


def _switch(field: str, label: str, help: str) -> JobSetting:
    return JobSetting(field, f"--{field.replace('_', '-')}", Control.SWITCH, label, help)


def _number(field: str, label: str, help: str, unit: str = " px", unset: str = "") -> JobSetting:
    return JobSetting(field, f"--{field.replace('_', '-')}", Control.NUMBER, label, help, unit, unset)


SETTINGS = (
    JobSetting("animations", "--animation", Control.NAMES, "Animations", "Only this animation, or these", unset="All"),
    JobSetting(
        "layers", "--layer", Control.NAMES, "Layers", "Only this layer or these, even if hidden", unset="Visible"
    ),
    JobSetting(
        "stage_seconds",
        "--stage",
        Control.SECONDS,
        "Record stage",
        "Record the stage for so many seconds, in place of the animations",
        " s",
        "No",
    ),
    _number("scale", "Scale", "Enlarge by a whole number", "×"),
    _choice(
        "mode",
        "Blit mode",
        "How frames are drawn; by default as in the preview",
        {BlitMode.COPY: "Copy", BlitMode.KEY: "Key", BlitMode.MASK: "Mask", BlitMode.ALPHA: "Alpha"},
        "As in the preview",
    ),
    JobSetting("background", "--background", Control.COLOUR, "Background", "A colour behind the frames", unset="Clear"),
    _choice(
        "layout",
        "Layout",
        "Where the frames go; by default an atlas is packed and a sheet stays as it is",
        {
            ExportLayout.SHEET: "The sheet as it is",
            ExportLayout.PACKED: "Packed",
            ExportLayout.ROWS: "A row for each animation",
            ExportLayout.COLUMNS: "A column for each animation",
            ExportLayout.HORIZONTAL: "Horizontal strip",
            ExportLayout.VERTICAL: "Vertical strip",
            ExportLayout.GRID: "Square grid",
        },
        "Automatic",
    ),
    _number("padding", "Padding", "Clear pixels between frames"),
    _number("extrude", "Extrude", "Repeat each frame's edge outwards, so that filtering leaves no seams"),
    _number("max_size", "Largest side", "Start another page rather than pass this width or height", unset="No cap"),
    _switch("trim", "Trim clear edges", "Leave out the clear pixels round the art"),
    _switch("power_of_two", "Power of two", "Round each page's sides up to a power of two"),
    _switch("merge", "Merge duplicates", "Store frames that look the same only once; by default only when packed"),
    _switch("align", "Align on pivots", "Give frames one size about their pivots, as the format has none"),
    _choice(
        "names",
        "Frame names",
        "Phaser's Aseprite loader needs numbers",
        {Naming.OWN: "Their own", Naming.ANIMATION: "By animation: walk_0000", Naming.NUMBER: "Numbers: 0, 1, 2"},
        "Automatic",
    ),
    _choice(
        "depth",
        "Pixels",
        "How pixels are stored; by default indexed art stays indexed, except in an atlas",
        {
            Depth.RGBA: "32-bit RGBA",
            Depth.RGB: "24-bit, on a key colour",
            Depth.RGB565: "16-bit RGB565",
            Depth.INDEXED: "8-bit indexed",
        },
        "Automatic",
    ),
    JobSetting(
        "key_colour",
        "--key-colour",
        Control.COLOUR,
        "Key colour",
        "The colour that stands for clear; by default the sheet's own, unless the art uses it",
        unset="Automatic",
    ),
    _switch("with_mask", "Add a mask", "Write a mask in the same layout beside each image, named NAME-mask"),
    _choice(
        "convention",
        "Convention",
        "and-or: the mask is black on the figure and the sprite is on black; or-and: both are white",
        {Convention.AND_OR: "AND-OR: black figure", Convention.OR_AND: "OR-AND: white figure"},
    ),
    _choice(
        "arrangement",
        "Files",
        "One mask for the whole sheet, one for each frame, or the sprite and its mask in one picture",
        {
            Arrangement.SHEET: "Whole sheet",
            Arrangement.FRAMES: "Frame by frame",
            Arrangement.SIDE_BY_SIDE: "Sprite and mask side by side",
        },
    ),
    JobSetting(
        "sprite", "--sprite", Control.FILE, "Sprite", "Also write the prepared sprite, to this file", unset="None"
    ),
    _switch("soft", "Soft: 8-bit grey", "Keep partial alpha as shades of grey"),
    _number("threshold", "Alpha threshold", "The least alpha that counts as figure", ""),
    _number("grow", "Grow or shrink", "Spread the mask by so many pixels of the sheet; if negative, shrink it"),
)
