"""Writes a project. The same content always gives the same bytes."""

import io
import os
import zipfile
from fractions import Fraction
from pathlib import Path

import msgspec

from core.base.file_lookup import folder_of
from core.base.geometry import Rect
from core.base.names import valid_text
from core.base.parallel import in_parallel
from core.base.progress import Progress
from core.codecs.png.writing import DeflatedBand, deflate_band, join_bands
from core.importers.loom.schema import FORMAT_VERSION, MANIFEST, Manifest
from core.model.document import Document
from core.model.plane import TILE, Plane


class PlanePng:
    """A plane as a PNG whose bands are deflated separately, so that saving again costs only what was painted."""

    def __init__(self, plane: Plane, earlier: list["PlanePng"], progress: Progress) -> None:
        self.plane = plane
        bands: dict[int, DeflatedBand] = {}
        for other in earlier:
            if other.plane.size == plane.size:
                changed = {y for area in plane.differences(other.plane) for y in range(area.y, area.bottom, TILE)}
                bands |= {top: band for top, band in other._bands.items() if top not in changed}
        missing = [top for top in range(0, plane.size.h, TILE) if top not in bands]
        for done, (top, band) in enumerate(zip(missing, in_parallel(self._deflate, missing), strict=True)):
            bands[top] = band
            progress.report(done, len(missing))
        self._bands: dict[int, DeflatedBand] = dict(sorted(bands.items()))

    def content(self) -> bytes:
        return join_bands(list(self._bands.values()), self.plane.size, self.plane.is_rgba)

    def _deflate(self, top: int) -> DeflatedBand:
        return deflate_band(self.plane.read(Rect(0, top, self.plane.size.w, TILE).intersection(self.plane.rect)))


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
