import random
import shutil
from fractions import Fraction

import numpy as np
import pytest

from core.base.errors import UserError
from core.base.geometry import Point, Rect, Size
from core.base.progress import Progress
from core.commands.layout import resize_sheet
from core.commands.pixels import with_layers
from core.importers.loom.validation import validate_document
from core.importers.packs import replay
from core.model.animation import Box
from core.model.grid import Grid
from core.model.layer import Layer
from core.model.plane import Plane
from core.model.recipe import CutMethod
from core.sources.comparison import Take
from core.sources.packs.membership import new_files, unlinked, with_files_added
from core.sources.packs.relinking import relinked_pack
from core.sources.packs.reload import source_at, update_pack, with_recipe
from core.sources.packs.write_back import plan_pack_write_back
from tests.core.importers.packs.samples import (
    MAGENTA,
    assert_plays,
    figures,
    layered_sprite,
    played,
    save_document,
    save_strip,
)
from tests.core.importers.packs.test_opening import zipped
from tests.core.importers.samples import opened, rgba_in

RED = 250, 1, 2, 255
NAMES = "Attack", "Idle", "Run"


@pytest.fixture
def art(tmp_path):
    art = {name: figures(number, 5) for number, name in enumerate(NAMES)}
    for name, frames in art.items():
        save_strip(tmp_path / f"pack/{name}.png", frames, MAGENTA)
    return art


@pytest.fixture
def folder(tmp_path, art):
    return tmp_path / "pack"


def reloaded(document, take=None):
    update = update_pack(document, Progress(), take)
    assert (update.problems, update.conflicts) == ({}, {})
    validate_document(update.after)
    return update.after


def frame_of(document, name, step):
    return document.frames[next(each for each in document.animations if each.name == name).steps[step].frame]


def dotted(document, layer, frame, x, y, colour=RED):
    layers = list(document.sheet.layers)
    plane = layers[layer].plane.written(frame.rect.moved(x, y).origin, np.array([[colour]], np.uint8))
    layers[layer] = layers[layer].but(plane=plane)
    return with_layers(document, layers)


@pytest.mark.parametrize("seed", range(16))
def test_any_run_of_changes_is_followed_and_touches_only_its_own_frames(tmp_path, seed):
    rng, art, indexed = random.Random(seed), {}, seed % 2

    def draw(name, frames):
        art[name] = frames
        save_strip(tmp_path / f"pack/{name}.png", frames, MAGENTA, indexed)

    for number, name in enumerate(NAMES):
        draw(name, figures(100 * seed + number, 5))
    document = opened(tmp_path / "pack").document
    for turn in range(6):
        name, before = rng.choice(NAMES), document
        frames, cell = list(art[name]), art[name][0].shape[1::-1]
        new = figures(1000 + 10 * seed + turn, rng.randint(4, 8), cell)
        change = rng.choice(["repaint", "gain", "lose", "resize", "save", "margin"])
        if change == "save":
            document = opened(save_document(document, tmp_path / "a.loom")).document
        elif change == "margin":
            document = resize_sheet(document, Rect(-3, -2, document.sheet.size.w + 3, document.sheet.size.h + 2))
        else:
            at = rng.randrange(len(frames))
            frames[at : at + (change != "gain")] = [] if change == "lose" and len(frames) > 4 else new[:1]
            resized = figures(turn, len(new), rng.choice([(16, 16), (24, 24), (32, 40)]))
            draw(name, resized if change == "resize" else frames)
            document = reloaded(document)
            others = (id for source in before.pack.sources if source.path.stem != name for id in source.frames)
            assert all(document.frames[id] == before.frames[id] for id in others)
        assert_plays(document, art)
        assert len(document.frames) == sum(map(len, art.values()))
        assert (document.sheet.palette is not None) == indexed
        assert plan_pack_write_back(document, Progress()).files == {}


def test_work_done_here_survives_a_new_cell_size_and_another_frame(folder, art):
    document = opened(folder).document
    frame, blank = frame_of(document, "Idle", 1), Plane.filled(document.sheet.size, np.zeros(4, np.uint8))
    document = dotted(with_layers(document, [*document.sheet.layers, Layer("glow", blank)]), 1, frame, 2, 3)
    attack, idle, run = document.animations
    document = document.but(
        frames=document.frames | {frame.id: frame.but(pivot=Point(7, 14), boxes=(Box("hit", Rect(1, 2, 3, 4)),))},
        animations=(attack, idle.retimed({1: Fraction(3)}).but(name="rest"), run),
    )
    wider = [np.pad(each, ((8, 0), (4, 4), (0, 0))) for each in [*art["Idle"], *figures(9, 1)]]
    save_strip(folder / "Idle.png", wider, MAGENTA)
    after = reloaded(document)
    wider[1][11, 6] = RED
    assert_plays(after, {"Attack": art["Attack"], "rest": wider, "Run": art["Run"]})
    moved = frame_of(after, "rest", 1)
    assert (moved.pivot, moved.boxes[0].rect, after.animations[1].steps[1].duration) == ((11, 22), (5, 10, 3, 4), 3)


@pytest.mark.parametrize(("moved", "expected"), [(range(5), (7, 13)), (range(4), (8, 16))])
def test_a_new_frame_takes_the_pivot_that_its_whole_animation_was_given(folder, art, moved, expected):
    document = opened(folder).document
    frames = (frame_of(document, "Idle", step) for step in moved)
    document = document.but(frames=document.frames | {frame.id: frame.but(pivot=Point(7, 13)) for frame in frames})
    for name in ("Idle", "Run"):
        save_strip(folder / f"{name}.png", [*art[name], *figures(9, 1)], MAGENTA)
    after = reloaded(document)
    assert (frame_of(after, "Idle", 5).pivot, frame_of(after, "Run", 5).pivot) == (expected, (8, 16))


def test_only_the_changed_file_is_read(folder, monkeypatch):
    document, read, read_files = opened(folder).document, [], replay.read_files
    monkeypatch.setattr(replay, "read_files", lambda paths, *rest: read.extend(paths) or read_files(paths, *rest))
    save_strip(folder / "Run.png", figures(7, 5))
    assert update_pack(document, Progress()).reloaded == read == [folder / "Run.png"]


def test_a_conflict_or_a_bad_file_holds_up_no_other(folder, art):
    document = opened(folder).document
    document = dotted(document, 0, frame_of(document, "Idle", 0), 0, 0)
    mine = played(document)["Idle"]
    save_strip(folder / "Idle.png", theirs := figures(7, 5))
    save_strip(folder / "Run.png", run := figures(8, 5))
    (folder / "Attack.png").write_bytes(b"half")
    update = update_pack(document, Progress())
    assert (list(update.conflicts), list(update.problems)) == ([folder / "Idle.png"], [folder / "Attack.png"])
    assert_plays(update.after, art | {"Idle": mine, "Run": run})
    kept = update_pack(update.after, Progress(), Take.MINE).after
    assert_plays(kept, art | {"Idle": [mine[0], *theirs[1:]], "Run": run})


def test_a_recipe_is_changed_and_then_replayed(folder, art):
    document, path = opened(folder).document, folder / "Idle.png"
    recipe = source_at(document, path).recipe.but(cut=CutMethod.GRID, grid=Grid(Size(40, 16)), scale=Fraction(2))
    document = with_recipe(document, path, recipe)
    save_strip(path, new := figures(7, 10), MAGENTA)
    assert_plays(reloaded(document), art | {"Idle": np.hsplit(np.hstack(new).repeat(2, 0).repeat(2, 1), 4)})


def test_a_recipe_that_would_lose_paint_is_refused(folder):
    document, path = opened(folder).document, folder / "Idle.png"
    document = dotted(document, 0, frame_of(document, "Idle", 4), 0, 0)
    with pytest.raises(UserError, match="would be lost"):
        with_recipe(document, path, source_at(document, path).recipe.but(cut=CutMethod.WHOLE))


@pytest.mark.parametrize(
    ("names", "settings"),
    [(["body", "hat"], {"visible": False}), (["hat", "body"], {}), (["body"], {}), (["shadow", "body", "hat"], {})],
)
def test_one_files_layers_change_no_others_frames(tmp_path, names, settings):
    sprites = {"a": layered_sprite(1, ["body", "hat"]), "b": layered_sprite(4, ["body", "hat"])}
    for name, sprite in sprites.items():
        save_document(sprite, tmp_path / f"{name}.aseprite")
    document = opened(tmp_path).document
    for version in (layered_sprite(4, names, **settings), sprites["b"]):
        sprites["b"] = version
        save_document(version, tmp_path / "b.aseprite")
        document = reloaded(document)
        assert_plays(document, {name: played(sprite)["Animation 1"] for name, sprite in sprites.items()})


def test_new_files_are_found_added_and_unlinked(folder, art):
    walk = figures(5, 4)
    for number in range(3):
        save_strip(folder / f"walk_{number}.png", [walk[number]])
    document = opened(folder).document
    new = [save_strip(folder / "Jump.png", jump := figures(7, 3)), save_strip(folder / "walk_3.png", walk[3:])]
    (folder / "notes.txt").write_text("soon")
    assert new_files(document) == new
    document, problems = with_files_added(document, new, Progress())
    assert_plays(document, art | {"Jump": jump, "walk": walk})
    assert (problems, new_files(document), len(document.sheet.layers)) == ([], [], 1)
    save_strip(new[0], jump := figures(8, 6))
    document = unlinked(reloaded(document), new[0])
    save_strip(new[0], figures(9, 2))
    assert_plays(reloaded(document), art | {"Jump": jump, "walk": walk})
    assert new_files(document) == []


def test_a_faint_layer_is_shared_with_no_picture(tmp_path):
    faint, plain = layered_sprite(1, ["ghost"], opacity=90), figures(3, 4)
    files = [save_document(faint, tmp_path / "a/Ghost.aseprite"), save_strip(tmp_path / "b/Run.png", plain)]
    for first, second in (files, files[::-1]):
        document, _ = with_files_added(opened(first.parent).document, [second], Progress())
        assert_plays(document, {"Ghost": played(faint)["Animation 1"], "Run": plain})


@pytest.mark.parametrize("chosen", ["moved", "moved/Run.png", "moved/more/Jump.png", "pack.zip"])
def test_a_moved_pack_is_relinked_from_one_file_or_folder(tmp_path, folder, art, chosen):
    save_strip(folder / "more/Jump.png", jump := figures(5, 4))
    document = opened(folder).document
    save_strip(folder / "Idle.png", idle := figures(7, 6))
    zipped(folder, tmp_path / "pack.zip")
    shutil.move(folder, tmp_path / "moved")
    assert len(update_pack(document, Progress()).problems) == 4
    document = relinked_pack(document, folder / "Run.png", tmp_path / chosen)
    assert_plays(reloaded(document), art | {"Idle": idle, "Jump": jump})
    assert document.pack.folders[0].is_relative_to(tmp_path / chosen.partition("/")[0])


def test_a_zip_is_live_too(tmp_path, folder, art):
    document = opened(zipped(folder, tmp_path / "pack.zip")).document
    save_strip(folder / "Idle.png", idle := figures(7, 6))
    zipped(folder, tmp_path / "pack.zip")
    assert_plays(reloaded(document), art | {"Idle": idle})


def test_writing_back_changes_only_the_painted_pixels_of_the_painted_files(folder):
    save_document(layered_sprite(1, ["body", "hat"]), folder / "Wave.aseprite")
    document, expected = opened(folder).document, rgba_in(folder / "Idle.png")
    frame = frame_of(document, "Idle", 2)
    document = dotted(dotted(document, 0, frame, 1, 0), 0, frame, 8, 10, (0, 0, 0, 0))
    document = dotted(document, document.sheet.paths.index("hat"), frame_of(document, "Wave", 1), 0, 0)
    plan = plan_pack_write_back(document, Progress())
    assert ([path.name for path in plan.files], plan.warnings) == (["Idle.png", "Wave.aseprite"], ())
    document = plan.recorded(document, plan.write(Progress()))
    expected[0, 33], expected[10, 40] = RED, (*MAGENTA, 255)
    np.testing.assert_array_equal(rgba_in(folder / "Idle.png"), expected)
    assert opened(folder / "Wave.aseprite").document.sheet.paths == ["body", "hat"]
    assert_plays(opened(folder).document, played(document))
    assert (update_pack(document, Progress()).reloaded, plan_pack_write_back(document, Progress()).files) == ([], {})
