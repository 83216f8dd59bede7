"""Everything that the editor remembers between runs, with its type and default. Nothing else uses QSettings."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QByteArray, QSettings

from core.playback.onion import Onion
from core.timing.durations import Unit

Value = TypeVar("Value")


class Layout(StrEnum):
    DRAW = "draw"
    ANIMATE = "animate"
    TEST = "test"


@dataclass(frozen=True)
class StoredSetting(Generic[Value]):
    key: str
    default: Value
    parse: Callable[[Any], Value]  # a settings file gives most values back as text
    serialise: Callable[[Value], object] = lambda value: value

    def get(self) -> Value:
        """The default, if nothing is stored or it cannot be parsed."""
        stored = QSettings().value(self.key)
        try:
            return self.default if stored in (None, "") else self.parse(stored)
        except (TypeError, ValueError):
            return self.default

    def set(self, value: Value) -> None:
        QSettings().setValue(self.key, self.serialise(value))


def _text_list(stored: Any) -> list[str]:
    return [stored] if isinstance(stored, str) else list(map(str, stored))  # a list of one is stored as its item


THEME = StoredSetting("theme", "dark", str)
WINDOW_GEOMETRY = StoredSetting("window/geometry", QByteArray(), QByteArray)
LAYOUT = StoredSetting("window/layout", Layout.ANIMATE, Layout, lambda layout: layout.value)
DOCKS = {
    layout: StoredSetting("window/docks" + ("" if layout is Layout.ANIMATE else f"_{layout}"), QByteArray(), QByteArray)
    for layout in Layout
}
LAST_FOLDER = StoredSetting("last_folder", Path.home(), Path, str)
RECENT_FILES = StoredSetting[list[str]]("recent", [], _text_list)
TIMELINE_UNIT = StoredSetting("timeline/unit", Unit.MS, Unit, lambda unit: unit.value)
# None until the artist chooses: each document then opens as suits it.
TIMELINE_UNFOLDED = StoredSetting[bool | None]("timeline/unfolded", None, lambda stored: str(stored).lower() == "true")
TIMELINE_FOLDED_HEIGHT = StoredSetting("timeline/folded_height", 0, int)  # the dock's, if unfolding has enlarged it
ONION = {field: StoredSetting(f"onion/{field}", int(value), int, int) for field, value in asdict(Onion()).items()}


def custom_shortcuts() -> dict[str, str]:
    """The keys that the artist has chosen, by action id. An empty text means that the action has no shortcut."""
    stored = QSettings()
    stored.beginGroup("keys")
    return {id: str(stored.value(id)) for id in stored.childKeys()}


def set_custom_shortcut(id: str, keys: str | None) -> None:
    """None restores the action's default."""
    if keys is None:
        QSettings().remove(f"keys/{id}")
    else:
        QSettings().setValue(f"keys/{id}", keys)
