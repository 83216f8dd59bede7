"""Starts the editor as its command does, and exits at a milestone: `bare` (Qt alone), `window` (menu bar, docks,
sheet and preview panel painted), `whole` (every tool, panel and the timeline too, and taking input) or `playing`.

Nothing is imported ahead of the editor, whose order of imports is part of what is timed.
"""

import os
import sys


def exit_when_painted(widget, ready=lambda: True):
    from PySide6.QtCore import QEvent, QObject, QTimer

    class Watcher(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.Paint and ready():
                QTimer.singleShot(0, lambda: os._exit(0))
            return False

    widget.installEventFilter(Watcher(widget))


def bare():
    from PySide6.QtWidgets import QApplication, QMainWindow

    application = QApplication([])
    exit_when_painted(window := QMainWindow())
    window.show()
    application.exec()


def watch(window, milestone):
    canvas, playback = window.preview.canvas, window.playback
    if milestone == "window":
        exit_when_painted(window.viewer)
    elif milestone == "whole":
        window.started.connect(lambda: os._exit(0))
    else:
        exit_when_painted(canvas, lambda: canvas.picture and playback.frame and playback.time > 0)


def editor(milestone, arguments):
    from app.cli import main

    def import_and_hook(name):
        edit = import_module(name)
        load_qt = edit.load_qt

        def load_and_hook():
            load_qt()
            from app.window import Window

            show = Window.show
            Window.show = lambda window: (watch(window, milestone), show(window))

        edit.load_qt = load_and_hook
        return edit

    import_module, main.import_module = main.import_module, import_and_hook
    main.main(arguments)


if __name__ == "__main__":
    bare() if sys.argv[1] == "bare" else editor(sys.argv[1], sys.argv[2:])
    sys.exit("the editor closed before it got there")
