"""Starts the editor as its command does, and exits at a milestone: `bare` (Qt alone), `window` or `playing`."""

import os
import sys

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QApplication, QMainWindow


class ExitWhenPainted(QObject):
    def __init__(self, widget, ready=lambda: True):
        super().__init__(widget)
        self.ready = ready
        widget.installEventFilter(self)

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint and self.ready():
            QTimer.singleShot(0, lambda: os._exit(0))
        return False


def bare():
    application = QApplication([])
    window = QMainWindow()
    ExitWhenPainted(window)
    window.show()
    application.exec()


def editor(milestone, arguments):
    from app.cli.main import main
    from app.window import Window

    start = Window.start

    def start_and_watch(window):
        canvas = window.preview.canvas
        if milestone == "window":
            ExitWhenPainted(window.viewer)
        else:
            ExitWhenPainted(canvas, lambda: canvas.picture and window.playback.frame and window.playback.time > 0)
        start(window)

    Window.start = start_and_watch
    main(arguments)


if __name__ == "__main__":
    bare() if sys.argv[1] == "bare" else editor(sys.argv[1], sys.argv[2:])
    sys.exit("the editor closed before it got there")
