"""Says which standard layout a sheet is in.

Mirrored rows show that a sheet holds directions, but not which row is left or which is up. So a layout is certain
only when the file's name or an exact size says whose it is, and the art agrees.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from core.analysis.presets.catalogue import (
    LPC_ACTIONS,
    LPC_CELL,
    LPC_COLUMNS,
    PRESETS,
    Preset,
    lpc_action_in,
    maker_marks,
)
from core.analysis.presets.evidence import SheetCells
from core.base.geometry import Size
from core.model.document import Document
from core.model.grid import Grid

_MAKER_CELLS = Size(32, 32), Size(48, 48)  # VX and Ace; MV and MZ
_MAKER_2000_SHEET, _MAKER_XP_SHEET = Size(288, 256), Size(128, 192)
_MAKER_XP_NAME = re.compile(r"\d{3}-[A-Za-z]+\d\d")  # as in 001-Fighter01
_LPC_ROWS = 21, 46, 54  # of the first universal sheet, and of two later ones
_COMMON_ACTIONS = "idle", "run", "jump", "sit", "emote"  # other sheets have these at LPC's sizes too
_MOST_STRAY_CELLS = 0.05
_SEAM, _LEAST_SEAM = 2, 0.1  # two characters' colours differ twice as much as one's steps do, and by a tenth
_MOST_PIXELS = 2**24
_BY_MIRRORED_ROWS = {
    ((1, 2),): "down-left-right-up",
    ((1, 3),): "down-right-up-left",
    ((2, 3),): "down-up-left-right",
    ((1, 7), (2, 6), (3, 5)): "clockwise-from-down",
    ((0, 4), (1, 3), (5, 7)): "clockwise-from-left",
}


class PresetMatch(NamedTuple):
    preset: Preset
    grid: Grid
    certain: bool


def recognise(document: Document, file_name: str, only_certain: bool = False) -> PresetMatch | None:
    """The layout of a sheet that has been cut. Its grid may be another than the document's."""
    size = document.sheet.size
    if size.w * size.h > _MOST_PIXELS:
        return None
    matches = [*_lpc(document, file_name), *_rpg_maker(document, file_name)]
    if certain := next((match for match in matches if match.certain), None):
        return certain
    return None if only_certain else next(iter(matches), None) or next(_directions(document), None)


def even_grid(size: Size, columns: int, rows: int) -> Grid | None:
    return None if size.w % columns or size.h % rows else Grid(Size(size.w // columns, size.h // rows))


def _lpc(document: Document, file_name: str) -> Iterator[PresetMatch]:
    size, grid = document.sheet.size, Grid(Size(LPC_CELL, LPC_CELL))
    if size.w % LPC_CELL or size.h % LPC_CELL:
        return
    cells, says_lpc = SheetCells(document, grid), bool(re.search(r"(?<![a-z])u?lpc", file_name.lower()))
    if cells.shape.w == LPC_COLUMNS and cells.shape.h >= _LPC_ROWS[0]:
        actions = [action for action in LPC_ACTIONS.values() if action.row < cells.shape.h]
        inside = sum(cells.filled[a.row : a.row + (1 if a.one_row else 4), : a.width].sum() for a in actions)
        sided = (a for a in actions if not a.one_row and a.row + 3 < cells.shape.h)
        if inside >= (1 - _MOST_STRAY_CELLS) * cells.filled.sum() > 0:
            mirrored = says_lpc or any(cells.mirror(a.row + 1, a.row + 3) for a in sided)
            yield PresetMatch(PRESETS["lpc"], grid, mirrored and cells.shape.h in _LPC_ROWS)
    elif cells.shape.h == 4 and (name := lpc_action_in(file_name)) and not LPC_ACTIONS[name].one_row:
        own_width, as_cut = cells.shape.w == LPC_ACTIONS[name].width, document.grid == grid
        if says_lpc and (own_width or as_cut):
            yield PresetMatch(PRESETS["lpc-action"], grid, True)
        elif own_width and cells.mirror(1, 3):
            yield PresetMatch(PRESETS["lpc-action"], grid, as_cut and name not in _COMMON_ACTIONS)


def _rpg_maker(document: Document, file_name: str) -> Iterator[PresetMatch]:
    size, marks = document.sheet.size, maker_marks(file_name)
    if (grid := even_grid(size, 3, 4)) and ("$" in marks or grid == document.grid):
        # Plug-ins give a $ sheet more columns, so where the art shows more, the name does not decide.
        finer = document.grid and document.grid.cell.h == grid.cell.h and document.grid.cell.w < grid.cell.w
        if "$" in marks and grid == document.grid:
            yield PresetMatch(PRESETS["rpg-maker"], grid, True)
        elif (mirrored := SheetCells(document, grid).mirror(1, 2)) or "$" in marks:
            yield PresetMatch(PRESETS["rpg-maker"], grid, mirrored and "$" in marks and not finer)
    if (grid := even_grid(size, 12, 8)) and "$" not in marks:
        cells, standard = SheetCells(document, grid), grid.cell in _MAKER_CELLS
        characters = (standard or size == _MAKER_2000_SHEET or grid == document.grid) and _comes_in_threes(cells)
        if characters and _characters_mirror(cells, 1, 2):
            yield PresetMatch(PRESETS["rpg-maker-8"], grid, standard or bool(marks))
        elif characters and size == _MAKER_2000_SHEET:
            yield PresetMatch(PRESETS["rpg-maker-2000"], grid, _characters_mirror(cells, 1, 3))
        elif marks and (standard or grid == document.grid):
            yield PresetMatch(PRESETS["rpg-maker-8"], grid, standard and grid == document.grid)
    if (grid := even_grid(size, 4, 4)) and grid == document.grid:
        cells = SheetCells(document, grid)
        stands_twice = all(2 * cells.difference(row, 0, 2) < cells.difference(row, 0, 1) for row in range(4))
        if stands_twice and cells.mirror(1, 2):
            named = bool(_MAKER_XP_NAME.match(file_name))
            yield PresetMatch(PRESETS["rpg-maker-xp"], grid, named or size == _MAKER_XP_SHEET)


def _characters_mirror(cells: SheetCells, first: int, second: int) -> bool:
    """Whether these rows mirror each other in a third of the eight characters. Others may carry things in one hand."""
    blocks = _characters(cells)
    mirrored = sum(cells.mirror(top + first, top + second, range(left, left + 3)) for top, left in blocks)
    return 3 * mirrored >= len(blocks) > 0


def _comes_in_threes(cells: SheetCells) -> bool:
    """Whether most characters differ more in colour from the cells beside them than from one step to the next."""

    def stands_apart(top: int, left: int) -> bool:
        columns = left - 1 if left else 2, left, left + 1
        seam, *steps = (cells.colour_change(range(top, top + 4), column, column + 1) for column in columns)
        return seam > max(_LEAST_SEAM, _SEAM * max(steps))

    blocks = _characters(cells)
    return 2 * sum(stands_apart(*block) for block in blocks) > len(blocks)


def _characters(cells: SheetCells) -> list[tuple[int, int]]:
    """The first row and column of each of the eight that is drawn."""
    return [(top, left) for top in (0, 4) for left in (0, 3, 6, 9) if cells.filled[top : top + 4, left + 1].any()]


def _directions(document: Document) -> Iterator[PresetMatch]:
    if document.grid is None:
        return
    cells = SheetCells(document, document.grid)
    if document.grid.cell == (LPC_CELL, LPC_CELL) and cells.shape.h == 4 and cells.mirror(1, 3):
        yield PresetMatch(PRESETS["lpc-action"], document.grid, False)
    for pairs, id in _BY_MIRRORED_ROWS.items():
        if cells.shape.h == PRESETS[id].rows and cells.shape.w > 1 and all(cells.mirror(*pair) for pair in pairs):
            yield PresetMatch(PRESETS[id], document.grid, False)
