"""Writes a project. The same content always gives the same bytes."""

import io
import os
import zipfile
from fractions import Fraction
from pathlib import Path

import msgspec

from core.base.file_lookup import folder_of
from core.base.names import valid_text
from core.base.progress import Progress
from core.importers.loom.plane_png import PlanePng
from core.importers.loom.schema import FORMAT_VERSION, MANIFEST, Manifest
from core.model.document import Document
from core.model.plane import Plane


class ProjectEncoder:
    """Remembers the planes that it last encoded. Keep one for a document that is saved again and again."""

    def __init__(self) -> None:
        self._earlier: list[PlanePng] = []

    def encode(self, document: Document, path: Path, progress: Progress) -> bytes:
        planes: dict[str, PlanePng] = {}

        def as_text(value: object) -> str:
            if isinstance(value, Plane):
                name = f"planes/{len(planes)}.png"
                planes[name] = PlanePng(value, self._earlier, progress)
                return name
            if isinstance(value, Path):
                return _relative(value, folder_of(path))
            if isinstance(value, Fraction):
                return str(value)
            raise NotImplementedError(f"a project cannot hold a {type(value).__name__}")

        manifest = msgspec.json.encode(Manifest(FORMAT_VERSION, document), enc_hook=as_text)
        self._earlier = list(planes.values())
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w") as archive:
            archive.writestr(_entry(MANIFEST), manifest, zipfile.ZIP_DEFLATED)
            for name, png in planes.items():
                archive.writestr(_entry(name), png.content())
        return content.getvalue()


def _entry(name: str) -> zipfile.ZipInfo:
    entry = zipfile.ZipInfo(name)  # dated 1980, not now
    entry.create_system = 3  # whichever system this is
    entry.external_attr = 0o644 << 16
    return entry


def _relative(path: Path, folder: Path) -> str:
    try:
        text = os.path.relpath(path, folder)
    except ValueError:  # on another Windows drive
        text = str(path)
    # A file name that is not valid Unicode loses its link, not the save.
    return valid_text(Path(text).as_posix())
