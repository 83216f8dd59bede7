from fractions import Fraction

import numpy as np
import pytest
from PIL import Image

from app.cli.main import main
from core.base.errors import UserError
from core.base.geometry import Point, Rect, Size
from core.base.progress import Progress
from core.commands.restoration import restore_sheet
from core.commands.slicing import cut_by_grid
from core.compositor.cutout import cut_out
from core.importers.opening import OpenOptions, open_document
from core.model.animation import Box
from core.model.grid import Grid
from core.model.layer import Layer
from core.model.restoration import Restoration
from core.sources.pixel_placement import CannotPlace
from core.sources.reload import find_update
from core.sources.write_back import plan_write_back
from tests.core.analysis.restoration.art import figures, sheet
from tests.core.analysis.restoration.damage import flattened, is_restored, resized

GREEN = 20, 230, 30


def save_dirty(art, path, scale=6.5):
    Image.fromarray(resized(flattened(art, GREEN), scale)[..., :3]).save(path, quality=90)
    return path


def opened(*paths, **options):
    return open_document(paths, OpenOptions(**options), Progress()).document


def restored(document):
    return restore_sheet(document, Restoration(), "hero.jpg", True, Progress())


def shown(document, rect=None):
    return cut_out(document, rect or document.sheet.rect).keyed


@pytest.fixture
def dirty(tmp_path):
    return save_dirty(sheet(0), tmp_path / "hero.jpg")


def test_the_option_and_the_command_give_the_same_cut_art(dirty):
    asked, later = opened(dirty, restoration=Restoration()), restored(opened(dirty))
    assert is_restored(sheet(0), shown(asked)) and np.array_equal(shown(asked), shown(later))
    assert asked.grid == later.grid == Grid(Size(24, 24)) and asked.animations == later.animations
    assert asked.source == later.source


def test_the_artists_cut_boxes_and_timing_follow_the_art(dirty):
    document = cut_by_grid(opened(dirty), Grid(Size(312, 156)))
    frame = document.frames[1].but(pivot=Point(65, 130), boxes=(Box("hit", Rect(13, 26, 39, 52)),))
    row = document.animations[0]
    row = row.but(name="run", steps=tuple(s.but(duration=Fraction(1, 3), offset=Point(13, 0)) for s in row.steps))
    after = restored(document.but(frames=document.frames | {1: frame}, animations=(row,)))
    assert after.frames[1] == frame.but(
        rect=Rect(48, 0, 48, 24), pivot=Point(10, 20), boxes=(Box("hit", Rect(2, 4, 6, 8)),)
    )
    assert after.animations == (row.but(steps=tuple(step.but(offset=Point(2, 0)) for step in row.steps)),)


def test_a_reload_restores_again_and_the_source_is_never_written_over(dirty):
    document = restored(opened(dirty))
    assert find_update(document, Progress()) is None
    save_dirty(sheet(1), dirty, scale=8.25)
    after = find_update(document, Progress()).after
    assert is_restored(sheet(1), shown(after)) and after.frames == document.frames
    save_dirty(sheet(2), dirty)
    assert is_restored(sheet(2), shown(find_update(after, Progress()).after))
    with pytest.raises(UserError, match="was restored from hero"):
        plan_write_back(after, Progress())


def test_a_reload_never_wipes_out_what_was_painted_before_restoring(dirty):
    document = opened(dirty)
    layer = document.sheet.layers[0]
    painted = layer.but(plane=layer.plane.written(Point(0, 0), np.full((13, 13, 4), 255, np.uint8)))
    document = restored(document.but(sheet=document.sheet.with_layer(0, painted)))
    save_dirty(sheet(1), dirty)
    with pytest.raises(CannotPlace, match="restored after it had been edited"):
        find_update(document, Progress())


def test_a_sequence_is_restored_frame_by_frame_and_reloads(tmp_path):
    frames = figures(0, 5)
    paths = [save_dirty(art, tmp_path / f"walk_{n}.jpg", 5.3) for n, art in enumerate(frames)]
    document = restored(opened(*paths))
    assert document.grid == Grid(Size(24, 24)) and document.animations == opened(*paths).animations
    frames[2] = frames[2][::-1]
    save_dirty(frames[2], paths[2], 5.3)
    after = find_update(document, Progress()).after
    assert all(is_restored(art, shown(after, f.rect)) for art, f in zip(frames, after.frames.values(), strict=True))


def test_layers_and_clean_art_are_refused(dirty, tmp_path):
    document = opened(dirty)
    layers = (*document.sheet.layers, Layer("Top", document.sheet.layers[0].plane))
    with pytest.raises(UserError, match="one layer"):
        restored(document.but(sheet=document.sheet.but(layers=layers)))
    Image.fromarray(sheet(0)).save(clean := tmp_path / "clean.png")
    with pytest.raises(UserError, match="no pixel grid"):
        restored(opened(clean))
    assert opened(clean, restoration=Restoration()).source.restoration is None


def test_the_command_line_restores_a_file_and_each_file_of_a_pack(dirty, tmp_path, capsys):
    assert not main(["export", str(dirty), "--restore", "--restore-colours", "3", "-o", str(tmp_path / "a.png")])
    assert "enlarged 6.5× on a flat ground, restored to 96×48 in 3 colours" in capsys.readouterr().err
    (pack := tmp_path / "pack").mkdir()
    for seed, name in enumerate(("run", "jump")):
        save_dirty(sheet(seed, rows=1), pack / f"{name}.jpg", 6 + seed)
    assert not main(["export", str(pack), "--restore", "--format", "frames", "-o", str(tmp_path / "out")])
    assert [Image.open(path).size for path in (tmp_path / "out").rglob("*.png")] == [(24, 24)] * 8


@pytest.mark.parametrize(
    "options",
    ["--restore-scale 4", "--restore --restore-scale 0.5", "--restore --restore-colours 0", "--restore --mask m"],
)
def test_bad_options_are_refused(dirty, options, capsys):
    with pytest.raises(SystemExit):
        main(["info", str(dirty), *options.split()])
    assert "--restore" in capsys.readouterr().err.splitlines()[-1]
