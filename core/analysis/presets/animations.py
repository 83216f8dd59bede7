"""Turns the frames of a grid into a layout's animations, and back into plain rows."""

from collections.abc import Container, Iterator

from core.analysis.presets.catalogue import LPC_CELL, LPC_COLUMNS, PRESETS, Preset
from core.analysis.presets.recognition import even_grid
from core.analysis.slicing.recut import untouched_rows
from core.base.errors import UserError
from core.base.geometry import Size
from core.model.animation import DEFAULT_DURATION, Animation, Step
from core.model.document import Document
from core.model.grid import Grid

_MOST_FRAMES = 1024  # no layout has so many
_FEWEST_LPC_ROWS = 21


def grid_for(document: Document, preset: Preset) -> Grid:
    """The document's own grid if it has the layout's columns and rows, else the sheet divided evenly."""
    size, own = document.sheet.size, document.grid
    if own and _fits(preset, own.counts(size)):
        return own
    if preset.rows is None:  # oversize weapons make LPC's sheet wider
        side = size.w // LPC_COLUMNS if size.w % LPC_COLUMNS == 0 else LPC_CELL
        grid = None if size.w % side or size.h % side else Grid(Size(side, side))
    elif preset.columns is None:
        width = own.cell.w if own and own.counts(size).w > 1 else max(1, size.h // preset.rows)
        grid = even_grid(size, size.w // width, preset.rows) if size.w % width == 0 else None
    else:
        grid = even_grid(size, preset.columns, preset.rows)
    if grid is None or not _fits(preset, grid.counts(size)):
        columns = f"{preset.columns} columns and " if preset.columns else ""
        shape = f"{columns}{preset.rows or '21 or more'} rows"
        raise UserError(f"this layout has {shape}, and {size.w}x{size.h} does not divide so; set the grid first")
    return grid


def with_preset_animations(document: Document, preset: Preset, file_name: str) -> Document:
    """In place of the rows that the cut made. Animations that the artist has made or changed stay."""
    rows, new = untouched_rows(document), list(_animations(document, preset, file_name))
    shown = {step.frame for animation in new for step in animation.steps}
    kept = [a for a in document.animations if a.name not in rows or shown.isdisjoint(step.frame for step in a.steps)]
    taken = {animation.name for animation in kept}
    return document.but(animations=(*(animation for animation in new if animation.name not in taken), *kept))


def preset_in_use(document: Document) -> tuple[Preset, list[Animation]] | None:
    """The layout that gave the document most of its animations, and those of them that are still as it gave them."""
    if not document.grid or len(document.frames) > _MOST_FRAMES:
        return None
    shape, own = document.grid.counts(document.sheet.size), {each.name: each for each in document.animations}
    if all(name.startswith("row ") for name in own):
        return None
    found = [
        (preset, [each for each in _animations(document, preset, name, own) if own.get(each.name) == each])
        for preset in PRESETS.values()
        if _fits(preset, shape)
        for name in preset.file_names
    ]
    best = max(found, key=lambda each: len(each[1]), default=None)
    return best if best and len(best[1]) > 1 else None


def with_plain_rows(document: Document) -> Document:
    """With a layout's animations replaced by a row each, as a cut makes them; but only if none has been changed."""
    found = preset_in_use(document)
    if not found or any(each not in found[1] and not each.name.startswith("row ") for each in document.animations):
        return document
    kept, rows = [each for each in document.animations if each not in found[1]], dict[int, list[Step]]()
    for frame in document.frames.values():
        rows.setdefault(frame.rect.y, []).append(Step(frame.id, DEFAULT_DURATION))
    plain = {f"row {n}": Animation(f"row {n}", tuple(steps)) for n, steps in enumerate(rows.values(), 1)}
    return document.but(animations=tuple((plain | {each.name: each for each in kept}).values()))


def _fits(preset: Preset, shape: Size) -> bool:
    if preset.rows is None:
        return shape.w >= LPC_COLUMNS and shape.h >= _FEWEST_LPC_ROWS
    return shape.h == preset.rows and preset.columns in (None, shape.w)


def _animations(
    document: Document, preset: Preset, file_name: str, only: Container[str] | None = None
) -> Iterator[Animation]:
    """Those of the layout, or `only` those with these names. An empty cell makes no step."""
    grid, size = document.grid, document.sheet.size
    assert grid
    ids = {tuple(frame.rect.origin): frame.id for frame in document.frames.values()}
    lefts, tops = grid.lefts(size), grid.tops(size)
    for name, row, columns, duration in preset.runs(grid.counts(size), file_name):
        wanted = row < len(tops) and (only is None or name in only)
        corners = [(lefts[column], tops[row]) for column in columns] if wanted else []
        if steps := tuple(Step(ids[corner], duration) for corner in corners if corner in ids):
            yield Animation(name, steps)
