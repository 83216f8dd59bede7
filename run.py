"""Sets Spriteloom up in .venv and runs it: `python run.py [FILE ...]`.

`python run.py test [PYTEST ARGUMENTS]` runs the tests, and `python run.py bundle` builds a download in dist/.
"""

import ctypes
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
BUNDLING_VENV = ROOT / "build" / "venv"  # a bundle has its own versions of some libraries, and none of the tests'
PROGRAMS = "Scripts" if os.name == "nt" else "bin"

# What Qt links to on Linux, and the Debian package that has each.
QT_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libgssapi_krb5.so.2": "libgssapi-krb5-2",
    "libxkbcommon.so.0": "libxkbcommon0",
}
X11_LIBRARIES = {
    "libSM.so.6": "libsm6",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}
BUNDLING_PROGRAMS = {"cc": "gcc", "objdump": "binutils"}


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Spriteloom needs Python 3.11 or newer.")
    if arguments in (["bundle"], ["bundle", "--pack"]):
        return bundle(arguments[1:])
    testing = arguments[:1] == ["test"]
    if sys.platform == "linux" and (testing or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        libraries = QT_LIBRARIES if testing else QT_LIBRARIES | X11_LIBRARIES
        install_system({name: package for name, package in libraries.items() if not can_load(name)})
    programs = install(".[test]" if testing else ".", VENV)
    if testing:
        return subprocess.call([programs / "python", "-m", "pytest", *arguments[1:]], cwd=ROOT)
    command = [str(programs / "spriteloom"), *arguments]
    if os.name == "posix":
        os.execv(command[0], command)  # so that signals reach the editor itself
    return subprocess.call(command)


def bundle(options: list[str]) -> int:
    if sys.platform == "linux":
        missing = {name: package for name, package in (QT_LIBRARIES | X11_LIBRARIES).items() if not can_load(name)}
        missing |= {name: package for name, package in BUNDLING_PROGRAMS.items() if not shutil.which(name)}
        python = "libpython{}.{}".format(*sys.version_info)
        if sys.base_prefix == "/usr" and not can_load(f"{python}.so.1.0"):  # Debian's Python does without it
            missing[python] = python
        install_system(missing)
    programs = install(".[bundle]", BUNDLING_VENV, "--no-compile")
    return subprocess.call([programs / "python", ROOT / ".ci" / "bundle" / "build.py", *options])


def can_load(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def install_system(missing: dict[str, str]) -> None:
    """`missing` gives the Debian package of each thing that is needed."""
    if not missing:
        return
    if not shutil.which("apt-get"):
        sys.exit(f"Install these with your package manager, then run this again: {' '.join(missing)}")
    prefix = [] if os.geteuid() == 0 else ["sudo"]
    command = [*prefix, "apt-get", "install", "-y", *missing.values()]
    if prefix and not (sys.stdin.isatty() and input(f"Run `{' '.join(command)}`? [y/N] ").lower().startswith("y")):
        sys.exit(f"Spriteloom needs system packages. Install them with: {' '.join(command)}")
    subprocess.call([*prefix, "apt-get", "update"])
    subprocess.check_call(command)


def install(requirement: str, venv: Path, *pip_options: str) -> Path:
    """Only if the checkout has moved or its dependencies have changed. Returns the folder of the venv's programs."""
    programs = venv / PROGRAMS
    record = venv / f"installed {requirement}.txt"
    wanted = os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes()
    if record.exists() and record.read_bytes() == wanted:
        return programs
    print(f"Installing Spriteloom into {venv.relative_to(ROOT)} ...", file=sys.stderr, flush=True)
    if subprocess.call([sys.executable, "-c", "import ensurepip"], stderr=subprocess.DEVNULL):
        install_system({"Python's venv module": "python{}.{}-venv".format(*sys.version_info)})
    subprocess.check_call([sys.executable, "-m", "venv", venv])
    pip = [str(programs / "python"), "-m", "pip", "--disable-pip-version-check"]
    # A library's newest release may have no wheel for an older system, and pip would try to compile it.
    options = ["--quiet", "--prefer-binary", *pip_options]
    subprocess.check_call([*pip, "install", *options, "--editable", requirement], cwd=ROOT, stdout=sys.stderr)
    # pip does this for a wheel, but not for an editable install.
    subprocess.call([programs / "python", "-m", "compileall", "-q", "app", "widgets", "core"], cwd=ROOT)
    record.write_bytes(wanted)
    return programs


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except subprocess.CalledProcessError as error:
        sys.exit(f"Setting up failed: {' '.join(map(str, error.cmd))} exited with {error.returncode}.")
