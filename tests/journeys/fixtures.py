"""The `artist` fixture: the real window, failing any test that leaks a thread or a widget."""

import gc
import threading

import pytest


def keep_settings_in(folder):
    """Windows and macOS would use the user's own, whatever the environment says."""
    from PySide6.QtCore import QSettings

    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder))


@pytest.fixture(scope="session")
def application(qapp, tmp_path_factory):
    from PySide6.QtCore import Qt

    from app.startup import prepare_application

    keep_settings_in(tmp_path_factory.mktemp("settings"))
    qapp.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    prepare_application(qapp)
    return qapp


@pytest.fixture
def artist(application, qtbot, tmp_path_factory, monkeypatch):
    from PySide6.QtCore import QEvent, QSettings

    from tests.journeys.artist import Artist

    monkeypatch.setenv("SPRITELOOM_STATE", str(tmp_path_factory.mktemp("state")))
    monkeypatch.setenv("SPRITELOOM_SAMPLES", str(tmp_path_factory.mktemp("documents") / "Spriteloom Samples"))
    QSettings().clear()
    threads = set(threading.enumerate())
    gc.disable()  # as in the editor: widgets must be freed on this thread
    artist = Artist(qtbot)
    yield artist
    window = artist.window
    window.shut_down()
    assert not window.preview.loop.isRunning()
    window.close()
    window.deleteLater()
    application.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.enable()
    gc.collect()
    assert [widget for widget in application.topLevelWidgets() if widget.isVisible()] == []
    # The compositor's band threads live as long as the process.
    assert [t for t in set(threading.enumerate()) - threads if t.name.startswith("task")] == []
