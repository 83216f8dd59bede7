"""The `spriteloom` command, printing "started" and then the name of each tab that opens.

The files in $FROM_FINDER come as macOS sends those that launch a program: as events, while the window is being built.
"""

import json
import os
import sys

from PySide6.QtCore import QUrl
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from app.cli.main import main
from app.window import Window
from tests.journeys.fixtures import keep_settings_in


def populate_and_report(window, install, populate=Window.populate):
    for name in json.loads(os.environ.get("FROM_FINDER", "[]")):
        QApplication.sendEvent(QApplication.instance(), QFileOpenEvent(QUrl.fromLocalFile(name)))
    populate(window, install)
    window.started.connect(lambda: print("started", flush=True))
    window.documents.opened.connect(lambda tab, _: print(tab.name, flush=True))


if __name__ == "__main__":
    keep_settings_in(os.environ["XDG_CONFIG_HOME"])
    Window.populate = populate_and_report
    sys.exit(main())
