"""Builds a self-contained Spriteloom in dist/, for the system that this runs on. `python run.py bundle` runs it."""

import platform
import shutil
import sys
from importlib.metadata import version
from pathlib import Path

import PyInstaller.__main__
from contents import ROOT

DIST, WORK = ROOT / "dist", ROOT / "build"
BUNDLE = DIST / ("Spriteloom.app" if sys.platform == "darwin" else "spriteloom")


def main() -> None:
    spec = Path(__file__).with_name("spriteloom.spec")
    PyInstaller.__main__.run([str(spec), "-y", "--log-level=WARN", f"--distpath={DIST}", f"--workpath={WORK}"])
    size = sum(file.lstat().st_size for file in BUNDLE.rglob("*") if not file.is_dir())
    print(f"Built {BUNDLE}: {size / 1e6:.0f} MB")
    if sys.platform == "win32":
        name = f"spriteloom-{version('spriteloom')}-windows-{platform.machine().lower()}"
        print("Packed", shutil.make_archive(str(DIST / name), "zip", DIST, BUNDLE.name))


if __name__ == "__main__":
    main()
