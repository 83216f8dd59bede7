# PyInstaller's recipe. build.py runs it.

import shutil
import subprocess
import sys
from pathlib import Path

from PIL import Image
from PyInstaller.utils.hooks import copy_metadata

import contents
import icu
import kernels
import mac_app
import notices
from core.base import shipped_kernels

HERE, WORK = Path(SPECPATH), Path(workpath)
ICON = contents.ROOT / "resources" / "icons" / "spriteloom.png"


def slimmed(name, source, kind):
    if kind == "BINARY" and "libicudata" in name:
        return str(icu.trimmed_library(Path(source), WORK))
    if contents.should_strip(name, kind):
        (copy := WORK / "stripped" / name).parent.mkdir(parents=True, exist_ok=True)
        subprocess.run(["strip", "--strip-unneeded", "-o", copy, source], check=True)
        return str(copy)
    return source


def program(name, console):
    icon = None if sys.platform == "linux" else str(ICON)
    return EXE(modules, scripts, name=name, console=console, icon=icon, exclude_binaries=True, upx=False)


shutil.rmtree(WORK / "kernels", ignore_errors=True)
kernels.compile_all(WORK / "kernels")
analysis = Analysis(
    [str(HERE / "launcher.py")],
    pathex=[str(contents.ROOT)],
    hiddenimports=[*contents.own_modules(), "qtawesome", "numpy.ma"],
    excludes=contents.UNUSED_MODULES,
    datas=contents.data_files() + copy_metadata("spriteloom"),
    module_collection_mode=dict.fromkeys(contents.kernel_modules(), "pyz+py"),  # numba caches only what has a file
)
used = [entry for entry in analysis.binaries + analysis.datas if contents.is_used(*entry)]
sources = [source for _, source, kind in used + analysis.pure + analysis.scripts if source and kind != "SYMLINK"]
notices.gather(sources, WORK / "licences")
files = [(name, slimmed(name, source, kind), kind) for name, source, kind in used]
files += Tree(str(WORK / "kernels"), str(shipped_kernels.FOLDER.relative_to(contents.ROOT)))
# That hook would load Qt for every command. Only an .app needs it, to find Qt's plugins.
scripts = [script for script in analysis.scripts if script[0] != "pyi_rth_pyside6" or sys.platform == "darwin"]
modules = PYZ([*analysis.pure, ("scipy.optimize", str(HERE / "unused_optimize.py"), "PYMODULE")])

programs = [program("spriteloom", console=sys.platform != "darwin")]
if sys.platform == "win32":
    programs.append(program("Spriteloom Editor", console=False))
if sys.platform == "darwin":  # nothing can be added to an .app once it is signed
    files += Tree(str(WORK / "licences"), "licences")
folder = COLLECT(*programs, files, name="spriteloom", upx=False)
if sys.platform == "darwin":
    Image.open(ICON).save(icon := WORK / mac_app.ICON)
    plist = mac_app.info_plist()
    BUNDLE(folder, name="Spriteloom.app", icon=str(icon), bundle_identifier=mac_app.IDENTIFIER, info_plist=plist)
else:
    shutil.copytree(WORK / "licences", Path(folder.name, "licences"))
