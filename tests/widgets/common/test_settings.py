"""Settings are read from, and written to, the keys and forms that version 1.0 used."""

from pathlib import Path

import pytest
from PySide6.QtCore import QSettings

from widgets.common import settings


@pytest.fixture
def store(application):
    """Replaces the settings file with this text."""

    def write(text):
        stored = QSettings()
        stored.clear()
        stored.sync()
        Path(stored.fileName()).parent.mkdir(parents=True, exist_ok=True)
        Path(stored.fileName()).write_text(text)
        stored.sync()

    yield write
    QSettings().clear()


def test_a_file_from_an_earlier_version_is_read(store):
    store(
        "[General]\ntheme=light\nlast_folder=/art\nrecent=/art/hero.png\n"
        "[timeline]\nunit=t\n[onion]\nbefore=3\n[window]\ndocks=@ByteArray(abc)\n"
        '[keys]\nfile.save="Ctrl+,"\nedit.undo=\n'
    )
    assert settings.THEME.get() == "light"
    assert settings.LAST_FOLDER.get() == Path("/art")
    assert settings.RECENT_FILES.get() == ["/art/hero.png"]
    assert settings.TIMELINE_UNIT.get().name == "TICKS"
    assert settings.ONION["before"].get() == 3
    assert settings.DOCKS[settings.Layout.ANIMATE].get().data() == b"abc"
    assert settings.custom_shortcuts() == {"file.save": "Ctrl+,", "edit.undo": ""}


def test_a_damaged_value_gives_the_default(store):
    store("[General]\nlast_folder=a, b\n[timeline]\nunit=hours\n[onion]\nbefore=many\n[window]\ndocks=a, b\n")
    for setting in (
        settings.LAST_FOLDER,
        settings.TIMELINE_UNIT,
        settings.ONION["before"],
        settings.DOCKS[settings.Layout.ANIMATE],
    ):
        assert setting.get() == setting.default


def test_values_are_stored_as_plain_text(store):
    store("")
    settings.LAST_FOLDER.set(Path("art"))
    settings.TIMELINE_UNIT.set(settings.Unit.TICKS)
    lines = Path(QSettings().fileName()).read_text().split()
    assert {"last_folder=art", "unit=t"} <= set(lines)
