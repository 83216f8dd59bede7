import json
from fractions import Fraction

import numpy as np
import pytest

from core.base.errors import FileError
from core.base.files import write_files
from core.base.geometry import Point, Rect, Size
from core.base.progress import Progress
from core.commands.values import put_frames
from core.exporters.pipeline import export_files
from core.importers.atlas import find_descriptor
from core.model.animation import Box
from core.model.export_job import ExportJob, ExportLayout
from core.model.grid import Grid
from tests.core.importers.samples import ATLAS_KINDS, assert_frames, noise, opened, packed_atlas, runs_of, saved

PAGE = noise(1, 24, 8)
CELLS = np.hsplit(PAGE, 6)


def cell(number, **more):
    return {"frame": {"x": 4 * number, "y": 0, "w": 4, "h": 8}} | more


@pytest.fixture
def atlas(tmp_path):
    saved(PAGE, tmp_path / "a.png")

    def atlas(content, suffix=".json"):
        path = tmp_path / f"a{suffix}"
        path.write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")
        return opened(path)

    return atlas


def sparrow(*attributes):
    return f"<TextureAtlas>{''.join(f'<SubTexture {each}/>' for each in attributes)}</TextureAtlas>"


@pytest.mark.parametrize("kind", ATLAS_KINDS)
@pytest.mark.parametrize("seed", range(3))
def test_trimmed_and_rotated_frames_come_out_upright(tmp_path, kind, seed):
    path, frames = packed_atlas(tmp_path, kind, seed)
    imported = opened(path)
    assert_frames(imported.document, frames)
    assert runs_of(imported.document) == {"walk": [0, 1, 2, 3, 4]}
    assert imported.inputs == (path, tmp_path / "page.png")


@pytest.mark.parametrize("kind", ATLAS_KINDS)
@pytest.mark.parametrize(
    "saving",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n") + "\r\n\r\n",
        lambda text: text.replace("\n", " \t\n"),
        lambda text: text.replace("page.png", "PAGE.PNG"),
        lambda text: text.replace("page.png", "art/old/page.png"),
        lambda text: text.replace("page.png", "page.pvr"),
    ],
)
def test_files_as_people_save_them(tmp_path, kind, saving):
    path, frames = packed_atlas(tmp_path, kind)
    path.write_bytes(saving(path.read_text()).encode())
    assert_frames(opened(path).document, frames)


@pytest.mark.parametrize("named", ["C:\\Users\\me\\gone.png", "/home/me/a.png", "", None, "x" * 5000], ids=range(5))
def test_a_missing_picture_is_the_one_beside(atlas, named):
    assert_frames(atlas({"frames": [cell(1)], "meta": {"image": named}}).document, CELLS[1:2])


def test_a_copied_pair_does_not_lead_back_to_the_old_picture(atlas, tmp_path):
    (tmp_path / "old").mkdir()
    old = saved(noise(9, 24, 8), tmp_path / "old/a.png")
    assert_frames(atlas({"frames": [cell(0)], "meta": {"image": str(old)}}).document, CELLS[:1])


def test_an_upright_atlas_is_its_own_sheet(atlas):
    document = atlas({"frames": [cell(1), cell(2), cell(4)]}).document
    np.testing.assert_array_equal(document.sheet.layers[0].plane.read(), PAGE)
    assert document.grid == Grid(Size(4, 8), Point(4, 0))


def test_frames_group_by_name_in_natural_order(atlas):
    names = ["run/10.png", "run/2.png", "Idle (2)", "Idle (1)", "crate3.png", "run/1.png"]
    document = atlas({"frames": {name: cell(number) for number, name in enumerate(names)}}).document
    assert runs_of(document) == {"run": [5, 1, 0], "Idle": [3, 2], "crate3": [4]}


def test_a_lone_first_frame_is_an_animation_with_no_number(atlas):
    names = ["idle_0000", "hurt0000", "tile_0042", "logo.png"]
    document = atlas({"frames": {name: cell(number) for number, name in enumerate(names)}}).document
    assert runs_of(document) == {"idle": [0], "hurt": [1], "tile_0042": [2], "logo": [3]}


def test_tags_count_frames_whose_names_repeat(atlas):
    frames = ",".join(f'"hit": {json.dumps(cell(number, duration=50 + number))}' for number in range(3))
    tags = [{"name": "hit", "from": 1, "to": 2, "direction": "pingpong_reverse", "repeat": "4"}]
    hit = atlas(f'{{"frames": {{{frames}}}, "meta": {json.dumps({"frameTags": tags})}}}').document.animations[0]
    assert [(step.frame, step.duration * 1000) for step in hit.steps] == [(1, 51), (2, 52)]
    assert (hit.direction, hit.repeat) == ("pingpong_reverse", 2)


def test_tags_survive_a_formatter_that_sorts_keys(atlas):
    frames = {f"hero {number}.ase": cell(number % 6, duration=100 + number) for number in range(12)}
    text = json.dumps({"frames": frames, "meta": {"frameTags": [{"name": "a", "from": 1, "to": 3}]}}, sort_keys=True)
    assert [step.duration * 1000 for step in atlas(text).document.animations[0].steps] == [101, 102, 103]


def test_pixi_lists_animations_over_several_files(atlas, tmp_path):
    other = noise(2, 4, 8)
    saved(other, tmp_path / "b.png")
    (tmp_path / "b.json").write_text(
        json.dumps({"frames": {"y": cell(0)}, "meta": {"related_multi_packs": ["a.json"]}})
    )
    first = {"frames": {"x": cell(2, anchor={"x": 0.25, "y": 0.5})}, "animations": {"blink": ["y", "x", "y"]}}
    imported = atlas(first | {"meta": {"related_multi_packs": ["b.json", "c.json"]}})
    assert_frames(imported.document, [CELLS[2], other])
    assert runs_of(imported.document) == {"blink": [1, 0, 1]}
    assert imported.document.frames[0].pivot == (1, 4)
    assert "c.json" in imported.notes[0]


def test_libgdx_pages_and_half_turns(atlas, tmp_path):
    other = noise(2, 4, 8)
    saved(other, tmp_path / "a2.png")
    text = "h: 1\na.png\nrun\nindex:1\nbounds:0,0,4,8\n\na2.png\nrun\nindex:0\nbounds:0,0,4,8\nrotate:180\n"
    document = atlas(text, ".atlas").document
    assert_frames(document, [CELLS[0], other[::-1, ::-1]])
    assert runs_of(document) == {"run": [1, 0]}
    (tmp_path / "a2.png").unlink()
    with pytest.raises(FileError, match=r"a2\.png is missing"):  # the first page must not stand in for it
        atlas(text, ".atlas")


def test_libgdx_plays_the_regions_of_one_name_and_no_others(atlas):
    text = "a.png\nrun\nindex:2\nbounds:0,0,4,8\nrun_1\nbounds:4,0,4,8\nrun\nindex:0\nbounds:8,0,4,8\n"
    assert runs_of(atlas(text, ".atlas").document) == {"run": [2, 0], "run_1": [1]}


def test_premultiplied_pages_get_their_colours_back(tmp_path):
    saved(np.array([[(128, 64, 0, 128), (9, 9, 9, 255), (200, 0, 0, 100)]], np.uint8), tmp_path / "a.png")
    saved(np.array([[(128, 64, 0, 128)]], np.uint8), tmp_path / "b.png")
    (tmp_path / "a.atlas").write_text("a.png\npma: true\nglow\nbounds:0,0,3,1\n\nb.png\nplain\nbounds:0,0,1,1\n")
    frames = [{"frame": {"x": 0, "y": 0, "w": 3, "h": 1}}]
    (tmp_path / "a.json").write_text(json.dumps({"frames": frames, "meta": {"premultipliedAlpha": True}}))
    glow = np.array([[(255, 128, 0, 128), (9, 9, 9, 255), (255, 0, 0, 100)]], np.uint8)
    assert_frames(opened(tmp_path / "a.atlas").document, [glow, np.array([[(128, 64, 0, 128)]], np.uint8)])
    assert_frames(opened(tmp_path / "a.json").document, [glow])


@pytest.mark.parametrize("rotated", [False, True])
def test_a_polygon_leaves_out_its_neighbours(atlas, rotated):
    rect = {"x": 4, "y": 0} | ({"w": 8, "h": 4} if rotated else {"w": 4, "h": 8})
    frame = {"frame": rect, "rotated": rotated, "verticesUV": [[4, 0], [4, 8], [8, 0]], "triangles": [[0, 1, 2]]}
    y, x = np.indices((8, 4))
    assert_frames(atlas({"frames": [frame]}).document, [np.rot90(CELLS[1] * (2 * x + y < 7)[..., None], rotated)])


@pytest.mark.parametrize(
    ("declared", "encoding"),
    [("UTF-16", "utf-8"), ("UTF-16", "utf-8-sig"), ("UTF-8", "utf-16"), ("latin1", "utf-8"), ("Shift_JIS", "sjis")],
)
def test_xml_is_read_in_the_encoding_that_it_has(atlas, tmp_path, declared, encoding):
    text = f'\n<?xml version="1.0" encoding="{declared}"?>' + sparrow('name="歩&く&amp;" x="0" y="0" w="4" h="8"')
    (tmp_path / "a.xml").write_text(text, encoding)
    assert opened(tmp_path / "a.xml").document.frames[0].name == "歩&く&"


def test_texturepackers_generic_xml(atlas):
    sprite = '<sprite n="a" x="4" y="0" w="4" h="8" r="y" oX="1" oY="2" oW="10" oH="6" pX="0.5" pY="0.5"/>'
    document = atlas(f"<TextureAtlas>{sprite}</TextureAtlas>", ".xml").document
    assert_frames(document, [np.pad(np.rot90(CELLS[1]), ((2, 0), (1, 1), (0, 0)))])
    assert (document.frames[0].name, document.frames[0].pivot) == ("a", (5, 3))


def test_libgdx_names_with_colons(atlas):
    text = "\nC:\\art\\a.png\nformat: RGBA8888\nui:ok\n  rotate: false\n  xy: 4, 0\n  size: 4, 8\n  index: -1\n"
    document = atlas(text, ".atlas").document
    assert_frames(document, CELLS[1:2])
    assert document.frames[0].name == "ui:ok"


def test_adobe_animate_names_pivots_and_repeats(atlas):
    box = 'x="0" y="0" width="4" height="8" frameX="-1" frameY="0" frameWidth="6" frameHeight="8"'
    names = ['name="hit10000" pivotX="2.4" pivotY="3"', 'name="hit10001"', 'name="hit20000"', 'name="hit20001"']
    document = atlas(sparrow(*(f"{name} {box}" for name in names)), ".xml").document
    assert runs_of(document) == {"hit1": [0, 1], "hit2": [2, 3]}
    assert document.frames[1].pivot == (2, 3)
    assert document.sheet.size == (6, 8)  # frames that shared their pixels still do


def test_pixels_that_reach_past_their_frame_are_kept(atlas):
    entry = 'name="a" x="0" y="0" width="4" height="8" frameX="1" frameY="0" frameWidth="3" frameHeight="8"'
    document = atlas(sparrow(entry, 'name="b" x="0" y="0" width="0" height="0"'), ".xml").document
    assert_frames(document, [CELLS[0], np.zeros((1, 1, 4), np.uint8)])
    assert document.frames[0].pivot == (2, 8)


def test_indexed_pages_stay_indexed(tmp_path):
    saved(np.array([[0, 1]], np.uint8), tmp_path / "a.png", [(1, 1, 1), (2, 2, 2)])
    (tmp_path / "a.xml").write_text(sparrow('x="0" y="0" width="2" height="1" frameWidth="3" frameHeight="1"'))
    sheet = opened(tmp_path / "a.xml").document.sheet
    assert sheet.palette == ((1, 1, 1, 255), (2, 2, 2, 255), (0, 0, 0, 0))
    assert sheet.layers[0].plane.read().tolist() == [[0, 1, 2]]


@pytest.mark.parametrize(("format", "suffix"), [("json-hash", "json"), ("sparrow", "xml"), ("libgdx", "atlas")])
def test_our_own_exports_open_as_they_were(atlas, tmp_path, format, suffix):
    tags = [{"name": "run", "from": 0, "to": 5}]
    document = atlas({"frames": [cell(n, duration=20 + n) for n in range(6)], "meta": {"frameTags": tags}}).document
    document = put_frames(
        document, [f.but(pivot=Point(1, 5), boxes=(Box("hit", Rect(0, 1, 2, 3)),)) for f in document.frames.values()]
    )
    pages = 0 if format == "sparrow" else 8  # Sparrow cannot name its other pages
    job = ExportJob(tmp_path / f"out/b.{suffix}", format, layout=ExportLayout.PACKED, max_size=pages)
    write_files(export_files(document, [job], "a", Progress()).files.items())
    again = opened(job.output).document
    assert_frames(again, CELLS)
    assert runs_of(again) == {"run": list(range(6))}
    assert [step.duration for step in again.animations[0].steps] == [Fraction(20 + n, 1000) for n in range(6)]
    assert {frame.pivot for frame in again.frames.values()} == {(1, 5)}
    assert all(frame.box("hit") for frame in again.frames.values()) == (suffix == "json")


@pytest.mark.parametrize(
    ("content", "suffix", "cause"),
    [
        ({"name": "a package"}, ".json", "not a sprite atlas"),
        ('{"frames": [', ".json", "not valid JSON.*line 1"),
        ("[" * 100_000, ".json", "not valid JSON"),
        ('{"frames": [' + "{}," * 2_000_000, ".json", "limit of 100,000 frames"),
        ({"frames": []}, ".json", "no frames"),
        ({"frames": [{"frame": {"x": 0, "y": 0, "w": 4}}]}, ".json", "`h`"),
        ({"frames": [cell(9)]}, ".json", "outside a.png, which is 24x8"),
        ({"frames": [cell(0, sourceSize={"w": 60000, "h": 60000})]}, ".json", "60000x60000"),
        ("<level/>", ".xml", "not a Sparrow atlas"),
        ("<plist><dict/></plist>", ".xml", "a property list.*suffix \\.plist"),
        ('<map><tileset name="a"/></map>', ".xml", "a Tiled map"),
        ({"skeleton": {}, "bones": []}, ".json", "a Spine skeleton.*PNG sequence"),
        ({"v": "5", "fr": 30, "ip": 0, "op": 9, "meta": {}}, ".json", "a Lottie animation"),
        ({"images": ["a.png"], "frames": [[0, 0, 4, 8]]}, ".json", "an EaselJS sprite sheet"),
        ({"frames": [cell(0, verticesUV=[[0, 0]], triangles=[[0, 1, 2]])]}, ".json", "corner that is not listed"),
        ('<!DOCTYPE a [<!ENTITY b "c">]><TextureAtlas/>', ".xml", "entities"),
        (sparrow('x="0" y="0" width="1,5" height="2"'), ".xml", 'line 1: width should be a number, not "1,5"'),
        ("a.png\nrun\nbounds: 1,2,3\n", ".atlas", "line 3: bounds should be 4 numbers"),
        ("Dear diary\nit rained\n", ".atlas", "line 2"),
    ],
    ids=range(19),
)
def test_refusals_name_the_file_and_the_cause(atlas, content, suffix, cause):
    with pytest.raises(FileError, match=rf"a\{suffix}: .*{cause}"):
        atlas(content, suffix)


def test_only_a_descriptor_of_this_picture_is_offered(atlas, tmp_path):
    picture = tmp_path / "a.png"
    (tmp_path / "a.json").write_text('{"level": 1}')
    (tmp_path / "a.xml").write_text(sparrow('x="0" y="0" width="2" height="1"').replace(">", ' imagePath="b.png">', 1))
    saved(PAGE, tmp_path / "b.png")
    assert find_descriptor(picture) is None
    (tmp_path / "A.ATLAS").write_text("a.png\nrun\nbounds:0,0,4,8\n")
    assert find_descriptor(picture) == tmp_path / "A.ATLAS"
