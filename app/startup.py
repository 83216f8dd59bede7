"""Brings up the editor's process."""

import gc
import signal
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

import resources
from app import features
from app.finder_files import Application
from app.garbage_collection import take_over_collecting
from app.sample import blank_tab, sample_tab
from app.single_instance import SingleInstance
from app.window import Window
from core.base.windows import use_fine_timers
from core.importers.opening import OpenOptions
from widgets.common import settings
from widgets.common.theme import THEMES, choose_theme, style_application

# In seconds. Behind a busy thread, a repaint waits this long about a hundred times. Windows waits in whole
# milliseconds: with less, a waiting thread would spin and take the interpreter at every instruction.
_SWITCH_INTERVAL = 0.001 if sys.platform == "win32" else 0.0002
_PATIENCE_MS = 200  # for a window that may be minimised, or on another desktop


def prepare_application(application: QApplication) -> None:
    application.setOrganizationName("spriteloom")
    application.setApplicationName("spriteloom")
    application.setDesktopFileName("spriteloom")
    application.setWindowIcon(QIcon(str(resources.FOLDER / "icons" / "spriteloom.png")))
    name = settings.THEME.get()
    choose_theme(name if name in THEMES else settings.THEME.default)


def tune_interpreter(application: QApplication) -> None:
    sys.setswitchinterval(_SWITCH_INTERVAL)
    use_fine_timers()
    take_over_collecting(application)


def open_window(paths: Sequence[Path], options: OpenOptions) -> Window:
    style_application()  # first, or a restored layout keeps the unstyled gaps between docks
    window = Window(blank_tab() if paths else sample_tab())
    window.show()
    _wait_until_painted(window)
    window.populate(features.install_all)
    window.documents.open(paths, None if options == OpenOptions() else options)
    return window


def open_from_system(window: Window, paths: Sequence[Path]) -> None:
    window.setWindowState(window.windowState() & ~Qt.WindowState.WindowMinimized)
    window.raise_()
    window.activateWindow()
    window.documents.after_dialogs(lambda: window.documents.open(paths))


def run_editor(paths: Sequence[Path], options: OpenOptions, new_window: bool = False) -> int:
    application = Application([sys.argv[0], "-style", "Fusion"])  # setStyle would load all of QStyle into Python
    instance = SingleInstance(application)
    if paths and options == OpenOptions() and not new_window and instance.hand_over(paths):
        return 0
    tune_interpreter(application)
    prepare_application(application)
    window = open_window(paths, options)
    from app.crash_handler import CrashHandler  # the window need not wait for logging to load

    gc.freeze()
    CrashHandler(window).install()
    signal.signal(signal.SIGINT, lambda *_: QTimer.singleShot(0, window, window.close))
    if sys.platform != "darwin":  # there Qt goes on to close the window, which would ask again
        application.commitDataRequest.connect(lambda session: window.documents.confirm_close_all() or session.cancel())
    for source in (instance, application.finder_files):
        source.received.connect(partial(open_from_system, window))
    application.finder_files.start()
    window.closing.connect(instance.close)
    instance.listen()
    try:
        return application.exec()
    finally:
        window.shut_down()


def _wait_until_painted(window: Window) -> None:
    """Keys and clicks are kept for later."""
    loop = QEventLoop()
    window.after_painting(loop.quit)
    QTimer.singleShot(_PATIENCE_MS, loop, loop.quit)
    loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
