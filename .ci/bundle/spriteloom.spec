# PyInstaller's recipe. build.py runs it.

import sys
from pathlib import Path

from PyInstaller.utils.hooks import copy_metadata

import contents
import icu

HERE, WORK = Path(SPECPATH), Path(workpath)
ICON = str(contents.ROOT / "resources" / "icons" / "spriteloom.png")

analysis = Analysis(
    [str(HERE / "launcher.py")],
    pathex=[str(contents.ROOT)],
    hiddenimports=[*contents.own_modules(), "qtawesome", "numpy.ma"],
    excludes=contents.UNUSED_MODULES,
    datas=contents.data_files() + copy_metadata("spriteloom"),
    module_collection_mode=dict.fromkeys(contents.kernel_modules(), "pyz+py"),  # their text names their cache
)
analysis.pure.append(("scipy.optimize", str(HERE / "unused_optimize.py"), "PYMODULE"))
files = [
    (name, str(icu.trimmed_library(Path(source), WORK)) if kind == "BINARY" and "libicudata" in name else source, kind)
    for name, source, kind in analysis.binaries + analysis.datas
    if contents.is_used(name, source, kind)
]
# That hook would load Qt for every command. Only an .app needs it, to find Qt's plugins.
scripts = [script for script in analysis.scripts if script[0] != "pyi_rth_pyside6" or sys.platform == "darwin"]
modules = PYZ(analysis.pure)


def program(name, console):
    icon = None if sys.platform == "linux" else ICON
    return EXE(modules, scripts, name=name, console=console, icon=icon, exclude_binaries=True, upx=False)


programs = [program("spriteloom", console=sys.platform != "darwin")]
if sys.platform == "win32":
    programs.append(program("Spriteloom Editor", console=False))
folder = COLLECT(*programs, files, name="spriteloom", upx=False)
if sys.platform == "darwin":
    BUNDLE(folder, name="Spriteloom.app", icon=ICON, bundle_identifier="org.spriteloom.Spriteloom")
