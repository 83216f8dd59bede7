"""What a bundle holds of the project and its libraries, and what it leaves out."""

import re
import sys
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PACKAGES = ("app", "widgets", "core", "resources")

UNUSED_MODULES = [
    "av",  # its wheel holds x264, which is under the GPL
    "readline",  # so is this
    *("tkinter", "curses", "ssl", "sqlite3", "pydoc_data", "distutils", "setuptools", "pkg_resources"),
    *("pytest", "mypy", "yaml", "pygments", "rich", "pygame", "cffi", "matplotlib", "skimage"),  # if they are installed
    *("qtawesome.iconic_font", "qtpy"),  # only its font is used
    *("PySide6.QtDBus", "zstandard._cffi", "zstandard.backend_cffi"),
    *("PIL._avif", "PIL._imagingft", "PIL._imagingtk"),
    *("scipy.stats", "scipy.integrate", "scipy.signal", "scipy.optimize"),  # see unused_optimize.py
    *("numba.np.ufunc.omppool", "numba.np.ufunc.tbbpool", "numba.tests", "numba.cuda.tests"),
]

_UNUSED_FILES = re.compile(
    r"PySide6/(Qt/)?(translations/|plugins/(egldeviceintegrations|generic|iconengines|imageformats/(?!(lib)?q(jpeg|gif)\.)"
    r"|platforms/(lib)?q(eglfs|linuxfb|minimal|vkkhrdisplay|vnc|direct2d)|platformthemes/libqgtk3|styles/qmodernwindows"
    r"|platforminputcontexts/(lib)?qtvirtualkeyboard|networkinformation|tls|wayland-decoration-client/libadwaita))"
    r"|(.*/)?(lib)?Qt6?(EglF[Ss]\w+|Pdf|Qml\w*|Quick\w*|Svg|VirtualKeyboard\w*)(\.|$)"
    r"|PySide6/opengl32sw"  # OpenGL in software is slower than the preview's own drawing
    r"|qtawesome/fonts/(?!materialdesignicons6)"
    r"|.*\.dist-info/(?!METADATA)"  # the licences are gathered apart, and the rest names the builder's folders
)
# Every Linux desktop has the rest, and its graphics drivers and fonts need its own versions of them.
_SYSTEM_LIBRARIES = re.compile(
    r"lib(python|ffi|bz2|lzma|expat|crypto|mpdec|SM|ICE|bsd|md\.|xkbcommon"
    r"|xcb-(cursor|icccm|image|keysyms|render-util|shape|util|xkb))"
)
# These hold 70 MB of symbols on Linux. Stripping can break the libraries that wheels bring in their .libs folders.
_WITH_SYMBOLS = re.compile(r"libpython|.*/lib-dynload/|(llvmlite|zstandard|psd_tools|aggdraw|PIL|numpy|scipy)/")


def own_modules() -> dict[str, Path]:
    """All of them, as many are imported by name."""
    files = sorted(file for package in PACKAGES for file in (ROOT / package).rglob("*.py"))
    return {".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): file for file in files}


def kernel_modules() -> list[str]:
    return [name for name, file in own_modules().items() if b"from core.base.jit import" in file.read_bytes()]


def data_files() -> list[tuple[str, str]]:
    """Each file, and its folder in the bundle."""
    own = [file for package in PACKAGES for file in (ROOT / package).rglob("*") if file.is_file()]
    files = [(file, file.parent.relative_to(ROOT)) for file in own if file.suffix not in (".py", ".pyc")]
    manual = [*(ROOT / "docs").glob("*.md"), *(ROOT / "docs" / "pictures").iterdir()]
    files += [(file, "resources" / file.parent.relative_to(ROOT)) for file in manual]
    fonts = Path(find_spec("qtawesome").origin).with_name("fonts")
    files += [(file, "qtawesome/fonts") for file in fonts.glob("materialdesignicons6-*")]
    return [(str(file), str(folder)) for file, folder in files]


def is_used(name: str, source: str, kind: str) -> bool:
    """Whether to keep an entry of PyInstaller's list of binaries or of data."""
    if _UNUSED_FILES.match(Path(name).as_posix()):
        return False
    from_system = sys.platform == "linux" and kind == "BINARY" and "/" not in name and "site-packages" not in source
    return not from_system or bool(_SYSTEM_LIBRARIES.match(name))


def should_strip(name: str, kind: str) -> bool:
    return sys.platform == "linux" and kind in ("BINARY", "EXTENSION") and bool(_WITH_SYMBOLS.match(name))
