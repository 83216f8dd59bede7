"""The editor as a process of its own. It paints a stroke on a sheet, then waits for a notice, or to be killed."""

import os
import sys
import time
from pathlib import Path

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from app.crash_handler import CrashHandler
from app.startup import prepare_application
from tests.journeys.artist import Artist
from tests.journeys.fixtures import keep_settings_in
from tests.journeys.test_recovery import paint


class Waiter:
    def waitUntil(self, condition, timeout):
        for _ in range(timeout // 10):
            if condition():
                return
            QTest.qWait(1)
            time.sleep(0.01)
        sys.exit("timed out")


if __name__ == "__main__":
    keep_settings_in(os.environ["XDG_CONFIG_HOME"])
    prepare_application(application := QApplication([]))
    artist = Artist(Waiter())
    CrashHandler(artist.window).install()
    paint(artist, Path(sys.argv[1]))
    print("painted", flush=True)
    artist.wait(lambda: sys.argv[2:] and sys.argv[2] in artist.notices, 300_000)
    os._exit(0)
