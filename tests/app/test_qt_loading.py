import subprocess
import sys
from pathlib import Path

SCRIPT = """
import builtins
from app.qt_loading import load_qt

before = builtins.__import__
load_qt()
from PySide6.QtCore import QObject, Signal

class Sender(QObject):
    sent = Signal(str)

sender = Sender()
sender.sent.connect(print)
sender.sent.emit(str(builtins.__import__ is before))
"""


def test_qt_works_without_its_import_hook():
    assert subprocess.check_output([sys.executable, "-c", SCRIPT], cwd=Path(__file__).parents[2], text=True) == "True\n"


def test_the_window_does_not_wait_for_heavy_libraries():
    script = "import sys, app.startup; print(*{'PIL', 'numba', 'scipy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=Path(__file__).parents[2]).split() == []
