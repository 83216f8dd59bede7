import json
from fractions import Fraction

import numpy as np
import pytest

from app.cli.main import main
from core.analysis.presets.recognition import recognise
from core.base.errors import UserError
from core.base.geometry import Size
from core.base.progress import Progress
from core.commands.animations import mirror_missing_sides, rename_animation
from core.commands.slicing import cut_by_grid, cut_by_preset
from core.importers.opening import OpenOptions
from core.model.grid import Grid
from core.sources.opening import open_up_to_date
from tests.core.analysis.facing import LPC, MAKER, character, eight_characters, lpc_sheet, saved

ONE = character((32, 32), MAKER, (0, 2, 4))
EIGHT_WAYS = "down", "down left", "left", "up left", "up", "up right", "right", "down right"


@pytest.fixture
def opened(tmp_path):
    return lambda pixels, name, **options: (
        open_up_to_date([saved(pixels, tmp_path / name)], OpenOptions(**options), Progress()).document
    )


def plays(document, name):
    """The row, the columns and the step's length."""
    (animation,) = (each for each in document.animations if each.name == name)
    rects = [document.frames[step.frame].rect for step in animation.steps]
    (row,), (duration,) = {rect.y // rect.h for rect in rects}, {step.duration for step in animation.steps}
    return row, [rect.x // rect.w for rect in rects], duration


def names(document):
    return [animation.name for animation in document.animations]


@pytest.mark.parametrize(
    ("pixels", "file", "name", "expected"),
    [
        (ONE, "$hero.png", "walk left", (1, [0, 1, 2, 1], Fraction(1, 6))),
        (ONE, "!$door.png", "up", (3, [0, 1, 2, 1], Fraction(1, 6))),
        (eight_characters((48, 48), MAKER), "Actor1.png", "6/walk right", (6, [3, 4, 5, 4], Fraction(1, 6))),
        (
            eight_characters((24, 32), LPC[:1] + LPC[:0:-1]),
            "a.png",
            "2/walk left",
            (3, [3, 4, 5, 4], Fraction(1, 10)),
        ),
        (character((32, 48), MAKER, (2, 0, 2, 4)), "hero.png", "walk up", (3, [0, 1, 2, 3], Fraction(7, 40))),
        (lpc_sheet(), "download.png", "walk down", (10, [1, 2, 3, 4, 5, 6, 7, 8], Fraction(1, 8))),
        (lpc_sheet(), "download.png", "hurt", (20, [0, 1, 2, 3, 4, 5], Fraction(1, 8))),
        (character((64, 64), LPC, range(9)), "walkcycle.png", "stand right", (3, [0], Fraction(1, 8))),
        (character((64, 64), LPC, range(6)), "BODY_Slash.png", "slash up", (0, [0, 1, 2, 3, 4, 5], Fraction(1, 8))),
    ],
)
def test_a_certain_layout_is_named_and_timed(opened, pixels, file, name, expected):
    document = opened(pixels, file)
    assert plays(document, name) == expected
    assert {step.frame for each in document.animations for step in each.steps} == set(document.frames)


@pytest.mark.parametrize(
    ("pixels", "file", "likely"),
    [
        (ONE, "hero.png", "rpg-maker"),
        (character((32, 32), ["right"] * 4, (0, 2, 4)), "coins.png", None),
        (character((48, 48), MAKER * 2, range(12)), "two_actions.png", None),
        (character((32, 48), MAKER, range(4)), "hero.png", "down-left-right-up"),
        (character((32, 32), MAKER, range(6)), "$more_frames.png", "rpg-maker"),
        (character((64, 64), LPC, range(8)), "run.png", "lpc-action"),
        (character((64, 64), MAKER, range(9)), "walk.png", "down-left-right-up"),
        (character((64, 64), ["right"] * 21, range(13)), "big.png", None),
        (character((32, 32), EIGHT_WAYS, range(5)), "orc.png", "clockwise-from-down"),
    ],
)
def test_a_sheet_that_only_has_the_shape_is_not_renamed(opened, pixels, file, likely):
    document = opened(pixels, file)
    assert all(name.startswith("row ") for name in names(document))
    match = recognise(document, file)
    assert (match and match.preset.id) == likely


def test_a_given_grid_gives_plain_rows_unless_a_layout_is_asked_for(opened):
    grid, rows = Grid(Size(32, 32)), ["row 1", "row 2", "row 3", "row 4"]
    assert names(opened(ONE, "$a.png", grid=grid)) == names(opened(ONE, "$a.png", preset="none")) == rows
    assert plays(opened(ONE, "$a.png", grid=grid, preset="auto", fps=Fraction(4)), "walk up")[2] == Fraction(1, 4)


def test_another_layout_or_grid_replaces_only_what_the_artist_has_not_touched(opened):
    document = opened(ONE, "$a.png")
    assert names(cut_by_preset(document, "up-left-down-right", "")) == list(LPC)
    assert names(cut_by_grid(document, Grid(Size(32, 64)))) == ["row 1", "row 2"]
    mine = rename_animation(document, 0, "stroll")
    assert mine.animations[0] in cut_by_preset(mine, "up-left-down-right", "").animations
    with pytest.raises(UserError, match="21 or more rows"):
        cut_by_preset(document, "lpc", "")


def test_the_files_of_a_pack_take_a_layout_from_the_command_line(tmp_path, capsys):
    for name, count in (("swim", 5), ("dive", 6)):
        saved(character((32, 32), EIGHT_WAYS, range(count)), tmp_path / f"orc/{name}.png")
    assert main(["info", str(tmp_path / "orc"), "--json", "--layout-preset", "clockwise-from-down"]) == 0
    seen = [each["name"] for each in json.loads(capsys.readouterr().out)["animations"]]
    assert seen == [f"{name}/{way}" for name in ("dive", "swim") for way in EIGHT_WAYS]


def test_every_missing_side_is_mirrored(opened):
    document = opened(np.vstack([ONE, ONE[:32]]), "a.png", grid=Grid(Size(32, 32)))
    for index, name in enumerate(["walk right", "idle", "run_W", "hit left", "Hit Right"]):
        document = rename_animation(document, index, name)
    document = mirror_missing_sides(document)
    assert names(document) == ["walk right", "walk left", "idle", "run_W", "run_E", "hit left", "Hit Right"]
    assert all(step.flip_x for step in document.animations[4].steps)
    with pytest.raises(UserError):
        mirror_missing_sides(document)
