"""Takes the files that macOS gives to a running program: from Finder, Open With, or a drop on the Dock."""

import sys
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from widgets.common.controls import one_shot

_GATHER_MS = 50  # files that were opened together come one event each


class FinderFiles(QObject):
    """Keeps what arrives until `start`: a file that launches the editor comes while its window is being built."""

    received = Signal(list)  # of Paths

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._paths: list[Path] = []
        self._started = False
        self._gather = one_shot(self, self._pass_on, _GATHER_MS)

    def add(self, name: str) -> None:
        # At launch, Cocoa also sends the words of the command line, which have been dealt with.
        if name and (self._started or name not in sys.argv):
            self._paths.append(Path(name))
            self._gather.start()

    def start(self) -> None:
        self._started = True
        self._gather.start()

    def _pass_on(self) -> None:
        if self._started and self._paths:
            paths, self._paths = self._paths, []
            self.received.emit(paths)


class Application(QApplication):
    """An event filter would do, but every event of every widget would then pass through Python."""

    def __init__(self, arguments: list[str]) -> None:
        super().__init__(arguments)
        self.finder_files = FinderFiles(self)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self.finder_files.add(event.file())
            return True
        return super().event(event)
