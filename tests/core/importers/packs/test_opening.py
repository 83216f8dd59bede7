import random
import tempfile
import zipfile

import numpy as np
import pytest
from PIL import Image

from core.base.errors import FileError
from core.base.progress import Cancelled, Progress
from core.importers.opening import OpenOptions
from core.importers.packs.naming import characters, files_of
from core.model import source_digests
from core.sources.opening import open_up_to_date
from tests.core.importers.packs.samples import (
    GREEN,
    MAGENTA,
    assert_plays,
    figures,
    layered_sprite,
    played,
    save_document,
    save_strip,
)
from tests.core.importers.samples import noise, opened, saved


def zipped(folder, path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in folder.rglob("*"):
            archive.write(file, file.relative_to(folder.parent))
    return path


def set_aside(document):
    return {each.path.name: each.reason for each in document.pack.set_aside}


@pytest.mark.parametrize("seed", range(12))
def test_any_pack_plays_what_was_drawn(tmp_path, seed):
    rng, folder, expected = random.Random(seed), tmp_path / "pack", {}
    for number, name in enumerate(rng.sample(["Attack1", "Attack2", "Idle", "Run", "Jump", "Hurt"], 4)):
        expected[name] = frames = figures(10 * seed + number, rng.randint(4, 9), rng.choice([(16, 16), (24, 32)]))
        ground = rng.choice([None, MAGENTA, GREEN])
        if rng.random() < 0.3:
            for index, frame in enumerate(frames):
                save_strip(folder / name / f"frame_{index:03}.png", [frame], ground)
        else:
            save_strip(folder / f"{name}.png", frames, ground, indexed=bool(ground) and rng.random() < 0.5)
    for paths in ([folder], [zipped(folder, tmp_path / "pack.zip")], sorted(folder.rglob("*.png"))):
        assert_plays(opened(*paths).document, expected)


def test_siblings_show_the_cell_size_of_a_file_that_gives_no_sign_of_it(tmp_path):
    for number, name in enumerate(("Idle", "Run")):
        save_strip(tmp_path / f"{name}.png", figures(number, 6, (32, 32)))
    pair = np.hstack(figures(5, 2, (16, 32)))  # one frame that holds two figures
    alone = save_strip(tmp_path / "Twins.png", [pair] * 3)
    assert len(opened(alone).document.frames) == 6
    assert len(played(opened(tmp_path).document)["Twins"]) == 3


def test_numbered_frames_in_loose_parts_stay_frames(tmp_path):
    bursts = [np.vstack([np.hstack(figures(n, 2)), np.hstack(figures(n + 9, 2))]) for n in range(3)]
    paths = [saved(burst, tmp_path / f"burst{n}.png") for n, burst in enumerate(bursts)]
    assert_plays(opened(*paths).document, {"burst": bursts})


def test_cells_of_unequal_size_stand_on_one_ground(tmp_path):
    save_strip(tmp_path / "Idle.png", figures(1, 5, (16, 16), margin=1))
    save_strip(tmp_path / "Attack.png", figures(2, 5, (48, 40), margin=9))
    document = opened(tmp_path).document
    for animation, pictures in zip(document.animations, played(document).values(), strict=True):
        frame = document.frames[animation.steps[0].frame]
        assert frame.pivot == (frame.rect.w // 2, np.flatnonzero(pictures[0][..., 3].any(1))[-1] + 1)


def test_what_is_not_art_is_listed_and_hides_nothing(tmp_path):
    run = figures(1, 5)
    save_strip(tmp_path / "Run.png", run)
    save_strip(tmp_path / "Cover.png", cover := figures(2, 4))
    save_strip(tmp_path / "big/Sprint.png", [frame.repeat(3, 0).repeat(3, 1) for frame in run])
    Image.fromarray(np.hstack(run)).resize((160, 32), Image.Resampling.BICUBIC).save(tmp_path / "Run@2x.png")
    saved(noise(1, 40, 30), tmp_path / "PackPreview.png")
    saved(noise(2, 41, 30), tmp_path / "sample.png")
    (tmp_path / "License.txt").write_text("CC0")
    (tmp_path / "settings.json").write_text("{}")
    (tmp_path / "Broken.png").write_bytes(b"oops")
    imported = opened(tmp_path)
    assert_plays(imported.document, {"Run": run, "Cover": cover})
    reasons = set_aside(imported.document)
    assert reasons["Sprint.png"] == reasons["Run@2x.png"] == "Run.png at another scale"
    assert reasons["PackPreview.png"] == reasons["sample.png"] == "a preview"
    assert {"License.txt", "settings.json", "Broken.png"} < reasons.keys()
    assert [problem.path.name for problem in imported.problems] == ["Broken.png"]


def test_an_export_into_the_folder_is_not_taken_for_art(tmp_path):
    art = {name: figures(n, 4) for n, name in enumerate(("Idle", "Run"))}
    for name, frames in art.items():
        save_strip(tmp_path / f"{name}.png", frames)
    save_document(opened(tmp_path).document, tmp_path / "atlas.json")
    imported = opened(tmp_path)
    assert_plays(imported.document, art)
    assert {path.name for path in imported.inputs} == {"Idle.png", "Run.png"}


def test_a_sprite_and_its_mask_stay_a_pair(tmp_path):
    run = figures(1, 4)
    save_strip(tmp_path / "Run.bmp", run, (0, 0, 0))
    saved(np.hstack(run)[..., 3] == 0, tmp_path / "Run_mask.bmp")
    save_strip(tmp_path / "Idle.png", idle := figures(2, 4))
    assert_plays(opened(tmp_path).document, {"Run": run, "Idle": idle})


@pytest.mark.parametrize(("colours", "fits"), [(20, True), (200, False)])
def test_palettes_are_joined_where_they_fit(tmp_path, colours, fits):
    art = {}
    for number, name in enumerate(("Idle", "Run")):
        art[name] = figures(number, 8, (32, 32), colours=[(level, 40 + 80 * number, 9) for level in range(colours)])
        save_strip(tmp_path / f"{name}.png", art[name], MAGENTA, indexed=True)
    document = opened(tmp_path).document
    assert_plays(document, art)
    assert (document.sheet.palette is not None) == fits


def test_layers_are_joined_by_path_unless_that_would_change_a_frame(tmp_path):
    sprites = {
        "a": layered_sprite(1, ["body", "hat"]),
        "b": layered_sprite(4, ["shadow", "body", "hat"]),
        "c": layered_sprite(8, ["body", "hat"], opacity=100),
        "d": layered_sprite(12, ["hat", "body"]),
    }
    for name, sprite in sprites.items():
        save_document(sprite, tmp_path / f"{name}.aseprite")
    document = opened(tmp_path).document
    assert_plays(document, {name: played(sprite)["Animation 1"] for name, sprite in sprites.items()})
    assert sorted(document.sheet.paths) == ["body", "body", "hat", "hat", "shadow"]


@pytest.mark.parametrize("pattern", ["{}/{}.png", "{}_{}.png"])
def test_several_characters_are_told_apart(tmp_path, pattern):
    names = [pattern.format(who, what) for who in ("knight", "orc") for what in ("idle", "run")]
    for number, name in enumerate(names):
        save_strip(tmp_path / name, figures(number, 4))
    document = opened(tmp_path).document
    assert list(played(document)) == [name.removesuffix(".png") for name in names]
    found = characters([files_of(source) for source in document.pack.sources])
    assert list(found) == ["knight", "orc"]
    assert len(opened(*found["orc"]).document.animations) == 2


def test_a_zip_writes_nowhere_else_and_leaves_nothing(tmp_path, monkeypatch):
    (scratch := tmp_path / "a/b/scratch").mkdir(parents=True)
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    content = save_strip(tmp_path / "strip.png", figures(1, 4)).read_bytes()
    with zipfile.ZipFile(path := tmp_path / "pack.zip", "w") as archive:
        for name in ("../../../up.png", f"{tmp_path}/root.png", "..\\..\\back.png", "__MACOSX/._up.png"):
            archive.writestr(name, content)
    before = set(tmp_path.rglob("*"))
    assert set(played(opened(path).document)) == {"up", "root", "back"}
    assert set(tmp_path.rglob("*")) == before


@pytest.mark.parametrize(
    ("name", "encoding"), [("été", "utf-8"), ("été", "cp437"), ("あるく", "cp932"), ("лиц", "cp866")]
)
def test_names_in_a_zip_that_does_not_state_their_encoding(tmp_path, name, encoding):
    stored = name.encode(encoding)
    with zipfile.ZipFile(path := tmp_path / "pack.zip", "w") as archive:
        archive.write(save_strip(tmp_path / "a.png", figures(1, 4)), "Q" * len(stored) + ".png")
    path.write_bytes(path.read_bytes().replace(b"Q" * len(stored) + b".png", stored + b".png"))
    assert list(played(opened(path).document)) == [name]


def test_a_bomb_and_a_damaged_zip_are_refused_by_name(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "bomb.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.png", bytes(100))
        archive.filelist[0].file_size = 2**30
    with pytest.raises(FileError, match=r"bomb\.zip: it would unpack to"):
        opened(path)
    path.write_bytes(b"PK not a zip")
    with pytest.raises(FileError, match=r"bomb\.zip: the zip is damaged"):
        opened(path)


def test_opening_takes_no_digests_and_can_be_cancelled(tmp_path, monkeypatch):
    paths = [save_strip(tmp_path / f"{name}.png", figures(1, 4)) for name in ("a", "b")]
    monkeypatch.setattr(source_digests, "cel_digest", None)
    assert (len(opened(paths[0]).document.frames), len(opened(tmp_path).document.frames)) == (4, 8)
    (progress := Progress()).cancelled = True
    with pytest.raises(Cancelled):
        open_up_to_date([tmp_path], OpenOptions(), progress)
