"""The dark and light themes, and icons in their colours."""

from dataclasses import asdict, dataclass
from functools import cache
from string import Template

from PySide6.QtCore import QDir
from PySide6.QtGui import QColor, QIcon, QPalette

import resources
from core.imaging.pixels import Rgb
from widgets.common.application import running_application
from widgets.common.drawing import faded
from widgets.common.icon_font import GlyphIcon


@dataclass(frozen=True)
class Theme:
    window: str
    field: str  # inputs and lists
    canvas: str  # round the sheet, and under the timeline
    raised: str  # buttons and cards
    hover: str
    line: str
    text: str
    faint: str  # secondary text
    accent: str
    on_accent: str
    selected: str  # a quiet fill behind what is selected
    playhead: str
    warning: str
    problem: str
    tick: str  # the picture in a check box
    checker: tuple[Rgb, Rgb]


THEMES = {
    "dark": Theme(
        window="#26282e",
        field="#1d1f24",
        canvas="#17181c",
        raised="#34373f",
        hover="#40444e",
        line="#3b3e47",
        text="#dcdee4",
        faint="#969ba7",
        accent="#4fb6c4",
        on_accent="#0d1a1d",
        selected="#2c4c55",
        playhead="#f2b84b",
        warning="#f2b84b",
        problem="#f07878",
        tick="tick-dark.png",
        checker=((88, 91, 99), (104, 107, 115)),
    ),
    "light": Theme(
        window="#eceef1",
        field="#fbfbfc",
        canvas="#c9ccd3",
        raised="#dfe2e7",
        hover="#d0d4db",
        line="#bfc3cb",
        text="#22252b",
        faint="#5f6571",
        accent="#14798a",
        on_accent="#ffffff",
        selected="#b9dde3",
        playhead="#c26a00",
        warning="#a85c00",
        problem="#c03434",
        tick="tick-light.png",
        checker=((176, 179, 186), (196, 199, 205)),  # dark enough for white art
    ),
}
_current = THEMES["dark"]


def theme() -> Theme:
    """The current theme. Call it at every paint, since it can change while the editor runs."""
    return _current


@cache
def icon(name: str) -> QIcon:
    """A Material Design icon, such as "pencil", in the theme's text colour."""
    return QIcon(GlyphIcon(name, lambda: _current.text))


def choose_theme(name: str) -> None:
    global _current
    _current = THEMES[name]


def style_application() -> None:
    application = running_application()
    application.setStyleSheet("")  # twice as fast as replacing one sheet by another
    application.setPalette(_palette(_current))
    QDir.setSearchPaths("icons", [str(resources.FOLDER / "icons")])
    application.setStyleSheet(
        Template((resources.FOLDER / "theme.qss").read_text("utf-8")).substitute(asdict(_current))
    )


def _palette(colours: Theme) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(colours.raised), QColor(colours.window))
    for roles, colour in (
        ((role.Base, role.ToolTipBase), colours.field),
        ((role.AlternateBase,), colours.window),
        ((role.Text, role.WindowText, role.ButtonText, role.ToolTipText), colours.text),
        ((role.PlaceholderText,), colours.faint),
        ((role.Highlight, role.Accent, role.Link), colours.accent),
        ((role.HighlightedText,), colours.on_accent),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, faded(colours.faint, 130))
    palette.setColor(QPalette.ColorGroup.Disabled, role.Light, QColor(0, 0, 0, 0))  # no etched shadow
    return palette
