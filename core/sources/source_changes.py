"""Describes what a reload changed, for the notice that follows it."""

from itertools import product

from core.base.geometry import Rect
from core.base.limits import MAX_FRAMES
from core.base.wording import count_text, list_text
from core.compositor.cutout import cut_out
from core.model.document import Document
from core.model.frame_index import index_of
from core.model.source import LOOSE
from core.sources.comparison import Comparison

_MOST_LISTED = 4


def changed_name(before: Document, after: Document) -> str:
    """The name of the one file that changed, or else of the whole source."""
    assert before.source and after.source
    changed = set(after.source.files) - set(before.source.files)
    return (changed.pop() if len(changed) == 1 else after.source).path.name


def conflict_text(comparison: Comparison) -> str:
    """Names the cels that were changed on both sides, as in “arm” in frames 2 and 5. Empty if there are none."""
    sheet, layers = comparison.document.sheet, comparison.now_layers | comparison.base_layers
    numbers = index_of(comparison.now.frames).numbers | index_of(comparison.document.frames).numbers
    by_layer: dict[int, list[int]] = {}
    for layer, frame in sorted(comparison.conflicts, key=lambda cel: (numbers.get(cel[1], len(numbers)), cel)):
        by_layer.setdefault(layer, []).append(frame)

    def cels(layer: int, frames: list[int]) -> str:
        name = sheet.paths[sheet.numbers[layer]] if layer in sheet.numbers else layers[layer].name
        shown = [str(numbers[id]) for id in frames if id in numbers]
        if shown:
            return f"“{name}” in frame{'s' * (len(shown) > 1)} {list_text(shown, _MOST_LISTED)}"
        return f"“{name}” outside the frames" if frames == [LOOSE] and comparison.base.areas else f"“{name}”"

    return list_text([cels(layer, frames) for layer, frames in by_layer.items()], _MOST_LISTED)


def frames_note(before: Document, after: Document) -> str:
    """A sentence on the frames that came and went, with a leading space; or nothing."""
    added, removed = len(after.frames.keys() - before.frames.keys()), len(before.frames.keys() - after.frames.keys())
    counts = [f"{count_text(n, 'frame')} {what}" for n, what in ((added, "added"), (removed, "removed")) if n]
    return f" {', '.join(counts)}." if counts else ""


def reload_note(before: Document, after: Document) -> str:
    """A sentence on what changed besides the pixels, with a leading space; or nothing."""
    if note := frames_note(before, after):
        return note
    was, now = before.source, after.source
    assert was and now and now.size
    if was.size and was.size != now.size and not now.frames:
        return " It was {}x{} and is now {}x{}; the frames stayed.".format(*was.size, *now.size)
    placed = sum(part.rect.w * part.rect.h for part in now.parts or ())
    if now.parts is not None and not now.frames and placed < now.size.w * now.size.h:
        return " Parts of it that were cropped, left behind or given to new frames here are left out."
    return ""


def has_new_cells(before: Document, after: Document) -> bool:
    """Whether art has appeared in a cell of the grid that is no frame."""
    grid, size = after.grid, after.sheet.size
    if grid is None or (after.source and after.source.frames):
        return False
    lefts, tops = grid.lefts(size), grid.tops(size)
    if len(lefts) * len(tops) > MAX_FRAMES:
        return False
    framed, index = {frame.rect.origin for frame in after.frames.values()}, index_of(after.frames)
    cells = (Rect(x, y, *grid.cell) for x, y in product(lefts, tops) if (x, y) not in framed)
    return any(
        cut_out(after, cell).ink.any() and not cut_out(before, cell).ink.any() and not list(index.touching(cell))
        for cell in cells
    )
