"""Makes the manual's pictures and its list of shortcuts from the real editor.

`.venv/bin/python docs/regenerate.py [NAME ...]` makes the pictures of those names, or all.
"""

import gc
import os
import sys
import tempfile
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication
from screenshots.camera import SCENES, Camera, save

from app.startup import prepare_application

DOCS = Path(__file__).resolve().parent
SCENE_MODULES = "opening", "drawing", "animating", "shipping", "banner"


def shortcuts_page(window):
    lines = [(DOCS / "shortcuts.md").read_text(encoding="utf-8").partition("\n## File\n")[0]]
    entries = sorted(window.ui_actions.entries.values(), key=lambda entry: entry.group)
    for menu in window.menus:
        here = [entry for entry in entries if entry.menu.partition("/")[0] == menu and any(entry.default_keys)]
        rows = [f"| {' or '.join(f'`{keys}`' for keys in e.default_keys)} | {e.title} |" for e in here]
        lines += [f"## {menu}", "", "| keys | does |", "|---|---|", *rows, ""] if rows else []
    (DOCS / "shortcuts.md").write_text("\n".join(lines), encoding="utf-8")


@contextmanager
def fresh_camera():
    """On a window with no settings, files or samples of the user's."""
    with tempfile.TemporaryDirectory() as name:
        os.environ |= {"SPRITELOOM_STATE": name, "SPRITELOOM_SAMPLES": f"{name}/Documents/Spriteloom Samples"}
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, name)
        camera = Camera(Path(name))
        try:
            yield camera
        finally:
            camera.window.shut_down()
            camera.window.close()


def main(names):
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    gc.disable()  # or widgets could be freed on another thread
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    prepare_application(QApplication(sys.argv[:1]))
    for module in SCENE_MODULES:
        import_module(f"screenshots.{module}")
    with fresh_camera() as camera:
        shortcuts_page(camera.window)
    for name in names or SCENES:
        print(name, flush=True)
        with fresh_camera() as camera:
            save(name, SCENES[name](camera))


if __name__ == "__main__":
    main(sys.argv[1:])
