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
from core.importers.loom.plane_tiles import SUFFIX, TilesEncoder
from core.importers.loom.schema import FORMAT_VERSION, MANIFEST, Manifest
from core.model.document import Document
from core.model.plane import Plane
from core.model.source_digests import CelRecords


class ProjectEncoder:
    """Remembers the planes that it last encoded. Keep one for a document that is saved again and again."""

    def __init__(self) -> None:
        self._pngs: list[PlanePng] = []
        self._tiles = TilesEncoder()

    def encode(self, document: Document, path: Path, progress: Progress) -> bytes:
        pngs, tiles = list[PlanePng](), TilesEncoder(self._tiles)
        names: dict[int, str] = {}  # a plane that linked cels or copied layers share is written once
        members: dict[str, bytes] = {}

        def as_json(value: object) -> object:
            if isinstance(value, Plane):
                if id(value) not in names:
                    name = names[id(value)] = f"planes/{len(names)}{SUFFIX if value.is_sparse else '.png'}"
                    if not value.is_sparse:
                        pngs.append(PlanePng(value, self._pngs, progress))
                    members[name] = tiles.encode(value, progress) if value.is_sparse else pngs[-1].content()
                return names[id(value)]
            if isinstance(value, Path):
                return _relative(value, folder_of(path))
            if isinstance(value, Fraction):
                return str(value)
            if isinstance(value, CelRecords):
                return dict(value)
            raise NotImplementedError(f"a project cannot hold a {type(value).__name__}")

        manifest = msgspec.json.encode(Manifest(FORMAT_VERSION, document), enc_hook=as_json)
        self._pngs, self._tiles = pngs, tiles
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w") as archive:
            archive.writestr(_entry(MANIFEST), manifest, zipfile.ZIP_DEFLATED)
            for name, member in members.items():
                archive.writestr(_entry(name), member)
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
