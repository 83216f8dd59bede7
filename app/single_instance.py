"""Passes the files of a new start to the editor that is already running on the same display.

The editor that holds the lock listens. It greets each caller first, so that one that has hung is never sent files
which it would open as well when it wakes.
"""

import hashlib
import json
import os
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QDeadlineTimer, QLockFile, QObject, QSysInfo, Signal

from app.folders import state_folder
from widgets.common.controls import one_shot

if TYPE_CHECKING:
    from PySide6.QtNetwork import QLocalServer, QLocalSocket

_PATIENCE_MS = 2000  # for an editor that is starting, busy or hung
_REDIAL_SECONDS = 0.05
_LISTEN_AFTER_MS = 250  # the window need not wait for Qt's sockets to load
_TAKE_OVER_MS = 1000
_READY, _TAKEN = b"ready\n", b"taken\n"
_SESSION = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM", "SESSIONNAME")
_ANY_PROCESS = -1


class SingleInstance(QObject):
    received = Signal(list)  # of Paths

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        folder = state_folder().absolute()
        session = ascii([folder, QSysInfo.machineHostName(), *map(os.environ.get, _SESSION)])
        name = hashlib.sha256(session.encode()).hexdigest()[:12]
        self._address = f"spriteloom-{name}" if sys.platform == "win32" else str(folder / f"{name}.socket")
        self._lock = QLockFile(str(folder / f"{name}.lock"))
        self._server: QLocalServer | None = None
        self._timer = one_shot(self, self._listen)
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
        self._another_runs()  # takes the lock, so that a start a moment later waits for this one

    def hand_over(self, paths: Sequence[Path]) -> bool:
        """Whether a running editor took these files."""
        deadline = QDeadlineTimer(_PATIENCE_MS)
        while self._another_runs() and not deadline.hasExpired():
            if _send(self._address, paths, deadline):
                return True
            time.sleep(_REDIAL_SECONDS)
        return False

    def listen(self) -> None:
        """Receive files from now on, or from when the editor that does so has closed."""
        self._timer.start(_LISTEN_AFTER_MS)

    def close(self) -> None:
        self._timer.stop()
        if self._server:
            self._server.close()
        self._lock.unlock()

    def _listen(self) -> None:
        from PySide6.QtNetwork import QLocalServer

        if self._another_runs():
            self._timer.start(_TAKE_OVER_MS)
        elif self._lock.isLocked():
            QLocalServer.removeServer(self._address)  # left by a crash
            self._server = QLocalServer(self)
            self._server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
            self._server.newConnection.connect(self._greet)
            if not self._server.listen(self._address):
                self._lock.unlock()

    def _another_runs(self) -> bool:
        if self._lock.isLocked() or self._lock.tryLock(0):
            return False
        return self._lock.error() == QLockFile.LockError.LockFailedError

    def _greet(self) -> None:
        assert self._server
        caller = self._server.nextPendingConnection()
        caller.disconnected.connect(caller.deleteLater)
        caller.readyRead.connect(lambda: self._read(caller))
        caller.write(_READY)

    def _read(self, caller: "QLocalSocket") -> None:
        if caller.canReadLine():
            paths = [Path(name) for name in json.loads(bytes(caller.readLine().data()))]
            caller.write(_TAKEN)
            caller.flush()
            self.received.emit(paths)


def _send(address: str, paths: Sequence[Path], deadline: QDeadlineTimer) -> bool:
    from PySide6.QtNetwork import QLocalSocket

    socket = QLocalSocket()
    socket.connectToServer(address)
    if not socket.waitForConnected(deadline.remainingTime()) or _answer(socket, deadline) != _READY:
        return False
    if sys.platform == "win32":  # only the program that was just started may bring a window forward
        import ctypes

        ctypes.windll.user32.AllowSetForegroundWindow(_ANY_PROCESS)
    socket.write(json.dumps([str(path.absolute()) for path in paths]).encode() + b"\n")
    socket.flush()
    return _answer(socket, QDeadlineTimer(_PATIENCE_MS)) == _TAKEN


def _answer(socket: "QLocalSocket", deadline: QDeadlineTimer) -> bytes:
    while not socket.canReadLine() and socket.waitForReadyRead(deadline.remainingTime()):
        pass
    return bytes(socket.readLine().data()) if socket.canReadLine() else b""
