"""A plane as a PNG whose bands are deflated separately, so that saving again costs only what was painted."""

from core.base.geometry import Rect
from core.base.parallel import in_parallel
from core.base.progress import Progress
from core.codecs.png.compression import DeflatedBand
from core.codecs.png.writing import deflate_band, join_bands
from core.model.patches import TILE
from core.model.plane import Plane


class PlanePng:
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
