from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from core.base.errors import FileError
from core.base.geometry import Size
from core.base.progress import Progress
from core.importers.file_groups import group_paths, name_of
from core.importers.related_files import find_related_files
from core.model.blit import BlitMode, Convention
from core.model.grid import Grid
from core.model.transparency import Key
from core.sources.packs.membership import with_files_added
from tests.core.importers.samples import assert_frames, frames_of, noise, opened, packed_atlas, runs_of, saved

MAGENTA = (255, 0, 255, 255)


def figure(seed, ground=(0, 0, 0, 0), size=12):
    pixels = np.full((size, size, 4), ground, np.uint8)
    pixels[3:-3, 3:-3] = noise(seed, size - 6, size - 6) // (2, 2, 2, 1)
    return pixels


@pytest.mark.parametrize(
    ("names", "groups"),
    [
        ("w10.png w9.png W11.PNG idle.png", ["w9.png w10.png W11.PNG", "idle.png"]),
        ("a_1.png b_1.png a_2.png d/a_3.png", ["a_1.png a_2.png", "b_1.png", "d/a_3.png"]),
        ("run_strip8.png run_strip24.png", ["run_strip8.png", "run_strip24.png"]),
        ("a.png a.json v1.loom v2.loom a1.ase a2.ase", ["a.json", "v1.loom", "v2.loom", "a1.ase", "a2.ase"]),
    ],
)
def test_which_files_make_one_document(names, groups):
    assert group_paths([Path(name) for name in names.split()]) == [list(map(Path, group.split())) for group in groups]


def test_numbered_pictures_of_any_size_play_in_natural_order(tmp_path):
    art = [figure(number, size=10 + number) for number in range(12)]
    paths = sorted(saved(pixels, tmp_path / f"walk ({number}).png") for number, pixels in enumerate(art))
    (tmp_path / "._walk (1).png").write_bytes(b"a Mac's notes")
    (tmp_path / "readme.txt").write_text("hello")
    for imported in (opened(*paths), opened(tmp_path)):
        assert_frames(imported.document, art)
        assert runs_of(imported.document) == {"walk": list(range(12))}
        assert sorted(imported.inputs) == paths
    assert name_of(paths) == "walk"


def test_a_folder_of_folders_and_one_of_loose_names(tmp_path):
    for name in ("run/1", "run/2", "idle/1", "idle/2", "loose/b", "loose/a"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        saved(figure(1), tmp_path / f"{name}.png")
    assert runs_of(opened(tmp_path).document) == {"idle": [0, 1], "a": [2], "b": [3], "run": [4, 5]}
    assert runs_of(opened(tmp_path / "loose").document) == {"a": [0], "b": [1]}


def test_opaque_numbered_pictures_are_keyed(tmp_path):
    for number in range(3):
        saved(figure(number, MAGENTA, 10 + 4 * number)[..., :3], tmp_path / f"{number}.bmp")
    assert_frames(opened(tmp_path).document, [figure(number, size=10 + 4 * number) for number in range(3)])


def test_a_bad_member_or_an_empty_folder_is_named(tmp_path):
    with pytest.raises(FileError, match="no pictures"):
        opened(tmp_path)
    saved(figure(1), tmp_path / "a1.png")
    (tmp_path / "a2.png").write_bytes(b"oops")
    with pytest.raises(FileError, match=r"a2\.png"):
        opened(tmp_path)


def test_keys(tmp_path):
    path = saved(np.array([[0, 1], [2, 0]], np.uint8), tmp_path / "a.bmp", [(0, 0, 0), (5, 5, 5), (0, 0, 0)])

    def alphas(key):
        return frames_of(opened(path, key=key, whole=True).document)[0][..., 3].ravel().tolist()

    assert alphas("none") == [255, 255, 255, 255]
    assert alphas("corner") == alphas(Key(index=2)) == [255, 255, 0, 255]
    assert alphas(Key.of((0, 0, 0))) == [0, 255, 0, 0]
    with pytest.raises(FileError, match="only 3 entries"):
        alphas(Key(index=9))


@pytest.mark.parametrize("convention", Convention)
@pytest.mark.parametrize("ground", ["prepared", MAGENTA, "noise", (0, 0, 0, 0)])
@pytest.mark.parametrize("art", ["painted", "black", "white"])
def test_a_masks_convention_is_recognised(tmp_path, convention, ground, art):
    ink, and_or = figure(1)[..., 3] > 0, convention is Convention.AND_OR
    grounds = {"prepared": (0, 0, 0, 255) if and_or else (255,) * 4, "noise": noise(5, 12, 12)}
    sprite = np.full((12, 12, 4), grounds.get(ground, ground), np.uint8)
    sprite[ink] = {"painted": figure(1)[ink], "black": (0, 0, 0, 255), "white": (255,) * 4}[art]
    if ground == "noise" and art != "painted":
        sprite[4:6, 4:8] = noise(2, 4, 2)
    mask = saved(~ink if and_or else ink, tmp_path / "mask.bmp")
    document = opened(saved(sprite, tmp_path / "a.png"), mask=mask, whole=True).document
    assert (document.stage.blit.mode, document.stage.blit.convention) == (BlitMode.MASK, convention)
    np.testing.assert_array_equal(document.transparency.plane.read() > 0, ink)


def test_a_prepared_tile_that_fills_its_border_is_recognised(tmp_path):
    hole, sprite = figure(1)[..., 3] > 0, noise(1, 12, 12)
    sprite[hole] = 0, 0, 0, 255
    document = opened(saved(sprite, tmp_path / "a.png"), mask=saved(hole, tmp_path / "m.png"), whole=True).document
    np.testing.assert_array_equal(document.transparency.plane.read() == 0, hole)


def test_added_frames_take_the_sheets_key_and_grid(tmp_path):
    strip = saved(np.hstack([figure(n, MAGENTA) for n in range(2)]), tmp_path / "hero.png")
    document = opened(strip, grid=Grid(Size(12, 12)), fps=Fraction(60)).document
    hop = [saved(figure(n), tmp_path / f"hop{n}.png") for n in (2, 3, 4)]
    lone = saved(figure(5, (0, 255, 0, 255)), tmp_path / "extra.png")
    after = with_files_added(document, [*hop, lone], Progress(), 0, 0)[0]
    assert_frames(after, [figure(n) for n in range(6)])
    assert list(runs_of(after).values()) == [[0, 1, 5], [2, 3, 4]]
    assert after.animations[0].steps[2].duration == Fraction(1, 60)
    assert (after.grid, after.transparency) == (document.grid, document.transparency)


@pytest.mark.parametrize(("entries", "stays_indexed"), [(2, True), (250, False)])
def test_added_frames_keep_their_colours_on_an_indexed_sheet(tmp_path, entries, stays_indexed):
    palette = [MAGENTA, *((level, 9, 9) for level in range(1, entries))]
    path = saved((figure(1)[..., 3] > 0).astype(np.uint8), tmp_path / "hero.bmp", palette)
    document = opened(path, whole=True).document
    after = with_files_added(document, [saved(figure(2), tmp_path / "more.png")], Progress(), 0, 0)[0]
    assert_frames(after, [*frames_of(document), figure(2)])
    assert (after.sheet.palette is not None) == stays_indexed


def test_what_lies_beside_a_picture(tmp_path):
    path, _ = packed_atlas(tmp_path, "sparrow")
    path = path.rename(tmp_path / "page.xml")
    assert find_related_files(opened(tmp_path / "page.png").document).descriptor == path
    series = tuple(saved(figure(n), tmp_path / f"hop{n}.png") for n in range(3))
    mask = saved(figure(1)[..., 3] == 0, tmp_path / "HOP1_mask.bmp")
    assert find_related_files(opened(series[1]).document) == (None, mask, series)
    assert not any(find_related_files(opened(*series).document))
    sheets = tuple(saved(np.hstack([figure(n) for n in range(5)]), tmp_path / f"npc{n}.png") for n in range(2))
    assert tuple(source.path for source in opened(*sheets).document.sources) == sheets
    assert not any(find_related_files(opened(sheets[0]).document))
