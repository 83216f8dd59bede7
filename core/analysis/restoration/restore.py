"""Restores a sheet, or the frames of an animation together."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.analysis.restoration.cells import CellReader, with_one_palette
from core.analysis.restoration.ground import Ground, find_ground
from core.analysis.restoration.matte import has_soft_edges, soft_matte
from core.analysis.restoration.pixel_grid import PixelGrid, exact_grid, find_grid
from core.base.progress import Progress, SubProgress
from core.imaging.pixels import Pixels, as_words
from core.model.restoration import Restoration

_PICTURES_FOR_THE_GRID = 12


@dataclass(frozen=True)
class Restored:
    pictures: Sequence[Pixels]  # the given ones themselves, if there was nothing to undo
    grids: Sequence[PixelGrid] = ()  # one for each picture, or none
    ground: Ground | None = None  # that was removed from the first picture

    @property
    def changed(self) -> bool:
        return bool(self.grids or self.ground)


def restore(pictures: Sequence[Pixels], how: Restoration, progress: Progress, lossy: bool = False) -> Restored:
    """RGBA pictures get one scale and one palette, and those of a size one grid. `lossy` says that they were JPEG."""
    progress.report(0, 0)
    ground = find_ground(pictures[0], how.ground)
    grids = [] if how.scale == (1, 1) else _grids(pictures, ground, how.scale, progress)
    keyable = ground and ground.plain and not (grids or lossy or how.ground or has_soft_edges(pictures[0], ground))
    ground = None if how.keep_ground or keyable else ground
    if not (grids or ground):
        return Restored(pictures)
    grounds = [ground, *(ground and _ground_like(ground, each, how) for each in progress.through(pictures[1:]))]
    parts = [SubProgress(progress, number, len(pictures)) for number in range(len(pictures))]
    if grids:
        return Restored(_on_grids(pictures, grids, grounds, how, parts), grids, ground)
    results = [
        soft_matte(picture, behind, how.gaps, lossy, part) if behind else picture
        for picture, behind, part in zip(pictures, grounds, parts, strict=True)
    ]
    return Restored(results, (), ground) if any(each[..., 3].any() for each in results) else Restored(pictures)


def _ground_like(first: Ground, picture: Pixels, how: Restoration) -> Ground | None:
    """A later frame's ground may be lit differently; or the art may hide too much of it, and then it is the first's."""
    own = find_ground(picture, how.ground)
    if own and np.abs(own.colour - first.colour).max() < 40:
        return own
    return first if picture.shape[:2] == first.shape else own


def _grids(
    pictures: Sequence[Pixels], ground: Ground | None, scale: tuple[float, float] | None, progress: Progress
) -> list[PixelGrid]:
    """The pictures of the first one's size set the scale for the rest."""
    by_size: dict[tuple[int, ...], list[Pixels]] = {}
    for picture in pictures:
        by_size.setdefault(picture.shape, []).append(picture)
    grids = {}
    for shape, alike in by_size.items():
        progress.report(0, 0)
        grid = exact_grid(alike)
        if grid is None or (scale and not np.allclose(grid.scale, scale, rtol=0.02)):
            grid = find_grid(alike[:: len(alike) // _PICTURES_FOR_THE_GRID + 1], ground, scale)
        if grid is None:
            return []
        grids[shape], scale = grid, scale or grid.scale
    return [grids[picture.shape] for picture in pictures]


def _on_grids(
    pictures: Sequence[Pixels],
    grids: Sequence[PixelGrid],
    grounds: Sequence[Ground | None],
    how: Restoration,
    parts: Sequence[Progress],
) -> list[Pixels]:
    readers = {picture.shape: CellReader(grid, picture.shape) for picture, grid in zip(pictures, grids, strict=True)}
    cells = [
        readers[picture.shape].read(picture, ground, how.gaps, part)
        for picture, ground, part in zip(pictures, grounds, parts, strict=True)
    ]
    if how.colours or not all(grid.exact for grid in grids):
        return with_one_palette(cells, how.colours)
    results = [readers[picture.shape].centres(picture) for picture in pictures]
    for result, each in zip(results, cells, strict=True):
        as_words(result)[each.clear] = 0
    return results
