"""The documents that the editor shows when it has no file, and the sample files that it offers."""

from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np
from PySide6.QtGui import QColor, QImage

import resources
from app.folders import samples_folder
from core.base.errors import file_errors
from core.base.files import write_files
from core.base.geometry import Point, Rect, Size
from core.model.animation import Animation, Box, Frame, Step
from core.model.document import Document
from core.model.grid import Grid
from core.model.plane import Plane
from core.model.sheet import Sheet
from core.model.stage import Actor, Background, Crowd, Movement, Stage
from core.model.transparency import Key
from widgets.common.images import from_qimage
from widgets.session.tab import Tab

_FOLDER = resources.FOLDER / "samples"
_CELL, _PIVOT = Size(48, 48), Point(22, 44)
_TICKS = {  # at 60 Hz, a row of the sheet each
    "idle": (17, 14, 12, 12, 6, 6),
    "walk": (5,) * 8,
    "attack": (5, 12, 4, 7, 6, 7),
    "die": (7, 11, 12, 5, 6, 7, 11, 54),
}
_EVENTS = {("walk", 0): "footstep", ("walk", 4): "footstep", ("attack", 2): "hit"}
_STANDING, _LUNGING = Box("hurt", Rect(14, 16, 17, 28)), Box("hurt", Rect(17, 18, 17, 26))
_ATTACK_BOXES = {
    2: (_LUNGING, Box("hit", Rect(31, 8, 16, 29))),
    3: (_LUNGING, Box("hit", Rect(35, 24, 12, 15))),
    4: (_LUNGING,),
}
_PACE, _GROUND = 25, 140  # the pixels a second at which Pip's feet do not slide, and where the meadow's path is
_ACTORS = (
    Actor("walk", Movement.BOUNCE, top_speed=_PACE, at=Point(60, _GROUND), velocity=Point(_PACE, 0)),
    Actor("walk", Movement.PLAYER, top_speed=2 * _PACE, at=Point(200, _GROUND + 14)),
)


def sample_tab() -> Tab:
    tab = _disposable(sample_document(), "Pip (sample)")
    tab.selection = replace(tab.selection, animation=list(_TICKS).index("walk"))
    return tab


def blank_tab() -> Tab:
    return _disposable(Document(Sheet.of(np.zeros((64, 64, 4), np.uint8))), "Untitled")


def copy_of_sample(name: str) -> Path:
    """The artist's own copy of a sample file or folder, so that nothing is ever written into the installation.

    Only what is missing is copied: a file that is there may hold their work.
    """
    original, folder = _FOLDER / name, samples_folder()
    files = sorted(original.iterdir()) if original.is_dir() else [original]
    copies = {folder / file.relative_to(_FOLDER): file for file in files}
    with file_errors(folder / name):
        write_files([(copy, file.read_bytes()) for copy, file in copies.items() if not copy.exists()])
    return folder / name


def sample_document() -> Document:
    frames: dict[int, Frame] = {}
    animations = []
    for row, (name, ticks) in enumerate(_TICKS.items()):
        steps = []
        for column, length in enumerate(ticks):
            id, rect = len(frames), Rect(column * _CELL.w, row * _CELL.h, *_CELL)
            frames[id] = Frame(id, rect, _PIVOT, boxes=_boxes(name, column))
            steps.append(Step(id, Fraction(length, 60), event=_EVENTS.get((name, column), "")))
        animations.append(Animation(name, tuple(steps)))
    meadow = Background(image=Plane(from_qimage(QImage(str(_FOLDER / "meadow.png")))))
    stage = Stage(background=meadow, actors=_ACTORS, crowd=Crowd("walk", top_speed=_PACE))
    return Document(_sheet(), Key.of((255, 0, 255)), frames, tuple(animations), Grid(_CELL), stage)


def _sheet() -> Sheet:
    """Read by Qt, so that starting need not import Pillow."""
    image = QImage(str(_FOLDER / "pip.png"))
    indices = np.array(image.constBits()).reshape(image.height(), image.width())
    colours = map(QColor.fromRgba, image.colorTable())
    return Sheet.of(indices, tuple((each.red(), each.green(), each.blue(), each.alpha()) for each in colours))


def _boxes(animation: str, column: int) -> tuple[Box, ...]:
    if animation == "attack":
        return _ATTACK_BOXES.get(column, (_STANDING,))
    return () if animation == "die" else (_STANDING,)


def _disposable(document: Document, name: str) -> Tab:
    tab = Tab(document, name)
    tab.disposable = True
    return tab
