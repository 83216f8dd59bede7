"""Builds a self-contained Spriteloom in dist/, for the system that this runs on. `python run.py bundle` runs it.

With --pack, which Windows implies, it also makes the archive that people download.
"""

import platform
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import PyInstaller.__main__
from contents import ROOT

DIST, WORK = ROOT / "dist", ROOT / "build"
BUNDLE = DIST / ("Spriteloom.app" if sys.platform == "darwin" else "spriteloom")
MOST_MEGABYTES = 350


def main() -> None:
    spec = Path(__file__).with_name("spriteloom.spec")
    PyInstaller.__main__.run([str(spec), "-y", "--log-level=WARN", f"--distpath={DIST}", f"--workpath={WORK}"])
    megabytes = sum(file.lstat().st_size for file in BUNDLE.rglob("*") if not file.is_dir()) / 1e6
    print(f"Built {BUNDLE}: {megabytes:.0f} MB")
    too_large = megabytes > MOST_MEGABYTES
    if too_large:
        print(f"That is over the limit of {MOST_MEGABYTES} MB for a download.", file=sys.stderr)
    if sys.platform == "win32" or "--pack" in sys.argv:
        if too_large:
            sys.exit(1)
        print("Packed", pack())


def pack() -> str:
    system = {"win32": "windows", "darwin": "macos"}.get(sys.platform, sys.platform)
    stem = str(DIST / f"spriteloom-{version('spriteloom')}-{system}-{platform.machine().lower()}")
    if sys.platform == "darwin":  # Python's zip would lose the links that the signature covers
        subprocess.run(["ditto", "-c", "-k", "--keepParent", BUNDLE, f"{stem}.zip"], check=True)
        return f"{stem}.zip"
    return shutil.make_archive(stem, "zip" if sys.platform == "win32" else "gztar", DIST, BUNDLE.name)


if __name__ == "__main__":
    main()
