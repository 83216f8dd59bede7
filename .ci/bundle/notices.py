"""Gathers the licence of everything that a bundle holds. A package with none stops the build."""

import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from importlib.metadata import Distribution, distributions
from pathlib import Path

_LICENCE = re.compile(r"(licen[cs]e|copying|notice)(?!.*\.pyc?$)", re.IGNORECASE)
_QT = ("pyside6_essentials", "shiboken6")  # their wheels lack the LGPL's text, so licences/ has it
_PYTHON_LICENCES = ("LICENSE.txt", "LICENSE_PYTHON.txt")


def gather(sources: Iterable[str], folder: Path) -> None:
    """`sources` are the files that the bundle is made of."""
    held = {Path(source).resolve() for source in sources}
    licences = {("Python", platform.python_version()): _of_python()}
    for package in distributions():
        files = {Path(file.locate()).resolve() for file in package.files or ()}
        if files & held:
            licences[package.name, package.version] = _of_package(package)
            held -= files
    if sys.platform == "linux":
        licences |= _of_debian_packages(file for file in held if re.match(r"lib(?!python).*\.so", file.name))

    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(Path(__file__).with_name("licences"), folder)
    for (name, _), files in licences.items():
        if not files and name.lower().replace("-", "_") not in _QT:
            sys.exit(f"The bundle would hold {name}, but its licence was not found.")
        for file in files:
            copy = folder / name / file.name
            copy.parent.mkdir(exist_ok=True)
            shutil.copyfile(file, copy.with_name(f"{file.parent.name}-{file.name}") if copy.exists() else copy)
    with (folder / "README.txt").open("a", encoding="utf-8") as listing:
        listing.writelines(sorted((f"{name} {version}".strip() + "\n" for name, version in licences), key=str.lower))


def _of_package(package: Distribution) -> list[Path]:
    files = [Path(file.locate()) for file in package.files or () if _LICENCE.match(file.name)]
    return sorted(files, key=lambda file: ".dist-info" not in str(file))


def _of_python() -> list[Path]:
    folders = Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix)
    return [folder / name for folder in folders for name in _PYTHON_LICENCES if (folder / name).is_file()][:1]


def _of_debian_packages(libraries: Iterable[Path]) -> dict[tuple[str, str], list[Path]]:
    if not shutil.which("dpkg-query"):
        print("The licences of the system's libraries are gathered only on Debian and Ubuntu.", file=sys.stderr)
        return {}
    patterns = [f"*/{library.name}" for library in libraries]
    owners = subprocess.run(["dpkg-query", "-S", *patterns], stdout=subprocess.PIPE, text=True)  # it names any it lacks
    names = {line.partition(":")[0] for line in owners.stdout.splitlines()}
    return {(name, ""): [*Path("/usr/share/doc", name).glob("copyright")] for name in names}
