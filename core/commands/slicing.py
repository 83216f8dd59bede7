"""Commands that cut the sheet into frames."""

from fractions import Fraction

from core.animation import DEFAULT_DURATION, Animation, Frame, Step
from core.compositor.cutout import cut_out
from core.document import Document
from core.slicing.cut import Cut, grid_cut, whole_cut
from core.slicing.detect import best_cut
from core.slicing.grid import Grid
from core.slicing.picture import Picture


def cut_by_grid(document: Document, grid: Grid, duration: Fraction = DEFAULT_DURATION) -> Document:
    return apply_cut(document, grid_cut(cut_out(document).ink, grid), duration)


def cut_whole(document: Document, duration: Fraction = DEFAULT_DURATION) -> Document:
    return apply_cut(document, whole_cut(document.sheet.size), duration)


def cut_automatically(document: Document, file_name: str, duration: Fraction = DEFAULT_DURATION) -> Document:
    return apply_cut(document, best_cut(Picture.of(document), file_name), duration)


def apply_cut(document: Document, cut: Cut, duration: Fraction = DEFAULT_DURATION) -> Document:
    frames: dict[int, Frame] = {}
    animations = []
    for number, row in enumerate(cut.rows, 1):
        ids = range(len(frames), len(frames) + len(row))
        frames |= {id: Frame(id, *piece) for id, piece in zip(ids, row, strict=True)}
        animations.append(Animation(f"row {number}", tuple(Step(id, duration) for id in ids)))
    return document.but(frames=frames, animations=tuple(animations), grid=cut.grid)
