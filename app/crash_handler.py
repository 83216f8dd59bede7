"""What happens after an exception that nothing expected: the work is kept, the fault logged, the artist told."""

import faulthandler
import logging
import sys
import threading
from contextlib import suppress
from types import TracebackType

from PySide6.QtCore import QObject, Qt, Signal

from app.folders import state_folder
from app.window import Window
from core.base.errors import UserError

_LOG_BYTES = 2**20


class CrashHandler(QObject):
    _caught = Signal(object)

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window
        self._path = state_folder() / "spriteloom.log"
        self._log = logging.Logger("spriteloom")
        self._log.addHandler(logging.StreamHandler())
        self._seen: set[str] = set()
        self._caught.connect(self._respond, Qt.ConnectionType.QueuedConnection)

    def install(self) -> None:
        with suppress(OSError):  # there is none yet, or another editor has it open and Windows will not rename it
            if self._path.stat().st_size > _LOG_BYTES:
                self._path.replace(self._path.with_suffix(".log.1"))
        with suppress(OSError):  # then stderr is the only log
            self._path.parent.mkdir(parents=True, exist_ok=True)
            handler = logging.FileHandler(self._path, encoding="utf-8", errors="backslashreplace")
            handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
            self._log.addHandler(handler)
            faulthandler.enable(self._path.open("a"))
        sys.excepthook = self._catch
        threading.excepthook = lambda hook: self._catch(hook.exc_type, hook.exc_value or hook.exc_type(), None)

    def _catch(self, kind: type[BaseException], error: BaseException, _: TracebackType | None) -> None:
        if isinstance(error, UserError):
            self._caught.emit(error)
        elif repr(error) not in self._seen:  # a fault in painting comes again with every repaint
            self._seen.add(repr(error))
            self._log.error("Unexpected exception", exc_info=error)
            self._caught.emit(error)

    def _respond(self, error: BaseException) -> None:
        if not isinstance(error, UserError):
            self._window.autosave.save_now()
            cause = "The computer ran out of memory." if isinstance(error, MemoryError) else "Spriteloom hit a fault."
            error = UserError(f"{cause} Your work is still open, and a recovery copy is kept. Details: {self._path}")
        self._window.editor.show_global_error(error)
