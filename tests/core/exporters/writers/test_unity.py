"""Unity is not run. Its files are parsed as YAML, and played by the rules that its own files and manual show."""

import re
import zlib
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
import yaml

from core.base.errors import UserError
from core.base.files import write_files
from core.base.geometry import Point, Rect
from core.model.animation import Frame, Step
from core.timing.step_timing import Direction
from tests.core.exporters.game_samples import (
    AWKWARD,
    TICK,
    axes,
    box_of,
    covered,
    game_document,
    point_of,
    same_point,
    steps_by_tick,
)
from tests.core.exporters.samples import REACH, decoded, exported, on_stage, seen, strip_of

TICKS = 90
GUID = "0123456789e00000000000000000abcd"
# With the fields and the layout of a picture that was sliced, and given other settings, in the editor.
MADE_BY_UNITY = f"""\
fileFormatVersion: 2
guid: {GUID}
TextureImporter:
  internalIDToNameTable: []
  serializedVersion: 13
  mipmaps:
    enableMipMap: 1
  maxTextureSize: 32
  textureSettings:
    serializedVersion: 2
    filterMode: 1
  spriteMode: 1
  spritePixelsToUnits: 16
  textureType: 0
  platformSettings:
  - serializedVersion: 4
    buildTarget: DefaultTexturePlatform
    maxTextureSize: 32
    overridden: 0
  - serializedVersion: 4
    buildTarget: Android
    maxTextureSize: 32
    textureCompression: 1
    overridden: 1
  spriteSheet:
    serializedVersion: 2
    sprites:
    - serializedVersion: 2
      name: hero_walk_0
      rect:
        serializedVersion: 2
        x: 500
        y: 0
        width: 1
        height: 1
      border: {{x: 1, y: 2, z: 3, w: 4}}
      physicsShape:
      - - {{x: 900, y: 900}}
      spriteID: 00112233000000000800000000000000
      internalID: -5550001
      indices: 0000000001000000
    - serializedVersion: 2
      name: "old \\u6B69"
      internalID: 21300002
    secondaryTextures:
    - texture: {{fileID: 2800000, guid: {"b" * 32}, type: 3}}
      name: _NormalMap
    nameFileIdTable:
      hero_walk_0: -5550001
  userData: mine
"""


def parsed(text):
    """Every scalar as text, since YAML would take some guids for numbers."""
    return yaml.load(text, yaml.BaseLoader)


def objects_in(content):
    """By id, each object's class and fields."""
    heading, *parts = re.split(r"(?m)^--- !u!(\d+) &(\d+)\n", content.decode("ascii"))
    assert heading == "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n" and len(set(parts[1::3])) == len(parts) // 3
    return {id: (kind, *parsed(text).values()) for kind, id, text in zip(*[iter(parts)] * 3, strict=True)}


def numbers(fields, *keys):
    return [float(fields[key]) for key in keys]


class Project:
    """Follows references from the prefab, as Unity would."""

    def __init__(self, files):
        self.files = files
        metas = {path.with_suffix(""): parsed(files[path]) for path in files if path.suffix == ".meta"}
        self.assets = {meta["guid"]: (path, meta) for path, meta in metas.items()}
        assert len(self.assets) == len(metas) == len(files) / 2
        self.pages = {guid: decoded(files[path]) for guid, (path, _) in self.assets.items() if path.suffix == ".png"}
        self.prefab = objects_in(next(files[path] for path in files if path.suffix == ".prefab"))
        root = next(each for kind, each in self.prefab.values() if kind == "4" and each["m_Father"]["fileID"] == "0")
        self.components = dict(self._walk(root, ""))
        controller = self.load(self.components["", "95"]["m_Controller"])
        machine = controller[controller["9100000"][1]["m_AnimatorLayers"][0]["m_StateMachine"]["fileID"]][1]
        states = [controller[child["m_State"]["fileID"]][1] for child in machine["m_ChildStates"]]
        assert controller[machine["m_DefaultState"]["fileID"]][1] is states[0]
        self.clips = [self.load(state["m_Motion"])["7400000"][1] for state in states]

    def _walk(self, transform, path):
        owner = self.prefab[transform["m_GameObject"]["fileID"]][1]
        yield (path, "1"), owner
        for kind, fields in (self.prefab[each["component"]["fileID"]] for each in owner["m_Component"]):
            yield (path, kind), fields
        for child in (self.prefab[each["fileID"]][1] for each in transform["m_Children"]):
            name = self.prefab[child["m_GameObject"]["fileID"]][1]["m_Name"]
            assert self.prefab[child["m_Father"]["fileID"]][1] is transform and "/" not in name
            yield from self._walk(child, f"{path}/{name}".lstrip("/"))

    def load(self, reference):
        objects = objects_in(self.files[self.assets[reference["guid"]][0]])
        assert reference["type"] == "2" and reference["fileID"] in objects
        return objects

    def sprite(self, reference):
        """What it draws around the actor, and the pixels that its physics shape covers."""
        sheet, page = self.assets[reference["guid"]][1]["TextureImporter"]["spriteSheet"], self.pages[reference["guid"]]
        (sprite,) = (each for each in sheet["sprites"] if each["internalID"] == reference["fileID"])
        assert sheet["nameFileIdTable"][sprite["name"]] == reference["fileID"] and sprite["alignment"] == "9"
        x, y, w, h = map(int, numbers(sprite["rect"], "x", "y", "width", "height"))
        left, top = round(-float(sprite["pivot"]["x"]) * w), round((float(sprite["pivot"]["y"]) - 1) * h)
        rings = [
            [(left + w / 2 + float(at["x"]), top + h / 2 - float(at["y"])) for at in ring]
            for ring in sprite["physicsShape"]
        ]
        return on_stage(page[::-1][y : y + h, x : x + w][::-1], left, top), covered(rings, REACH)


def value_at(keys, time):
    return [key["value"] for key in keys if float(key["time"]) <= time][-1]


def state_at(project, clip, time):
    """The value of each curve, by its attribute or else by its list."""
    state = {}
    for field in ("m_FloatCurves", "m_PositionCurves", "m_EulerCurves", "m_ScaleCurves"):
        for each in clip[field]:
            assert (each["path"], each.get("classID", "4")) in project.components
            assert all("Infinity" in str(key["outSlope"]) for key in each["curve"]["m_Curve"])
            state[each.get("attribute", field)] = value_at(each["curve"]["m_Curve"], time)
    return state


def files_of(document, path="hero.png", **settings):
    return exported(document, path, "unity", **settings).files


@pytest.mark.parametrize("seed", range(3))
def test_the_prefab_plays_what_the_preview_shows(seed):
    document = game_document(seed)
    project = Project(files_of(document, trim=bool(seed), max_size=32 * (seed // 2), tolerance=0))
    for animation, clip in zip(document.animations, project.clips, strict=True):
        settings, (curve,) = clip["m_AnimationClipSettings"], clip["m_PPtrCurves"]
        length, loops = float(settings["m_StopTime"]), settings["m_LoopTime"] == "1"
        assert length == pytest.approx(float(curve["curve"][-1]["time"]) + 1 / float(clip["m_SampleRate"]))
        for tick, step in enumerate(steps_by_tick(animation, TICKS)[0]):
            time = float((tick + 0.5) * TICK) % (length if loops else 1e9)
            picture, solid = project.sprite(value_at(curve["curve"], time))
            assert np.array_equal(picture, seen(document, step)) and np.array_equal(solid, picture[..., 3] > 0)
            state, box, point = state_at(project, clip, time), None, None
            if state["m_Enabled"] == "1":
                x, y, w, h = (100 * n for n in numbers(state, "m_Offset.x", "m_Offset.y", "m_Size.x", "m_Size.y"))
                box = [round(n, 4) for n in (x - w / 2, -y - h / 2, w, h)]
            if state["m_IsActive"] == "1":
                (x, y), turn = numbers(state["m_PositionCurves"], "x", "y"), float(state["m_EulerCurves"]["z"])
                point = axes(100 * x, -100 * y, -np.radians(turn), state["m_ScaleCurves"]["y"] == "-1")
            assert box == box_of(document, step) and same_point(point, point_of(document, step))
        events = [(round(float(event["time"]) * 60), event["data"]) for event in clip["m_Events"]]
        assert events == steps_by_tick(animation, round(length * 60))[1] and loops == (not animation.repeat)
    assert AWKWARD in [event["data"] for event in project.clips[0]["m_Events"]]


def test_bindings_have_the_numbers_that_unity_gives_them():
    bindings = Project(files_of(game_document(0))).clips[0]["m_ClipBindingConstant"]["genericBindings"]
    box = [each for each in bindings if each["typeID"] == "61"]
    assert {int(each["attribute"]) for each in box} == {1872933342, 2368279999, 413499720, 4197328169, 3305885265}
    assert {int(each["path"]) for each in box} == {zlib.crc32(b"Boxes/hit")}


def test_a_new_picture_is_imported_crisp_and_whole():
    document = strip_of([np.full((4, 2100, 4), 255, np.uint8)])
    importer = parsed(files_of(document)[Path("hero.png.meta")])["TextureImporter"]
    (platform,) = importer["platformSettings"]
    assert (importer["textureType"], importer["spriteMode"]) == ("8", "2")
    assert importer["textureSettings"]["filterMode"] == importer["mipmaps"]["enableMipMap"] == "0"
    assert (platform["maxTextureSize"], platform["textureCompression"]) == ("4096", "0")
    with pytest.raises(UserError, match="16,384"):
        files_of(document, scale=8)


def ids_in(files):
    metas = {path: parsed(files[path]) for path in files if path.suffix == ".meta"}
    sprites = [
        each
        for meta in metas.values()
        if "TextureImporter" in meta
        for each in meta["TextureImporter"]["spriteSheet"]["sprites"]
    ]
    guids = {(path.name, meta["guid"]) for path, meta in metas.items()}
    return guids | {(each["name"], each["internalID"], each["spriteID"]) for each in sprites}


def test_ids_outlast_new_frames_new_animations_and_another_layout():
    document = game_document(1)
    walk, *others = document.animations
    walk = walk.but(direction=Direction.FORWARD)
    before = document.but(animations=(walk, *others))
    longer = walk.but(steps=(*walk.steps, Step(99, Fraction(1))))
    frames = {99: Frame(99, Rect(0, 0, 9, 9), Point(0, 0))} | document.frames
    after = document.but(frames=frames, animations=(longer.but(name="new"), *others, longer))
    assert ids_in(files_of(before)) < ids_in(files_of(after, trim=True, padding=3))


def test_guids_differ_within_a_project_and_not_between_copies_of_it():
    def guid(path):
        return parsed(files_of(game_document(0), path)[Path(f"{path}.meta")])["guid"]

    assert guid("a/Assets/orc/s.png") == guid("b/c/Assets/orc/s.png") != guid("a/Assets/elf/s.png")


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_meta_that_unity_made_keeps_its_ids_and_settings(tmp_path, line_end):
    meta, clip_meta = tmp_path / "hero.png.meta", tmp_path / "hero_walk.anim.meta"
    meta.write_text(MADE_BY_UNITY, newline=line_end)
    clip_meta.write_text(own := f"fileFormatVersion: 2\nguid: {'c' * 32}\nNativeFormatImporter:\n  userData: x\n")
    document = game_document(0)
    output = exported(document, tmp_path / "hero.png", "unity", padding=8)
    project, importer = Project(output.files), parsed(output.files[meta])["TextureImporter"]
    first = project.clips[0]["m_PPtrCurves"][0]["curve"][0]["value"]
    assert first == {"fileID": "-5550001", "guid": GUID, "type": "3"} and output.files[clip_meta].decode() == own
    assert np.array_equal(project.sprite(first)[0], seen(document, steps_by_tick(document.animations[0], 1)[0][0]))
    old = parsed(MADE_BY_UNITY)["TextureImporter"]
    for key in ("mipmaps", "textureSettings", "spritePixelsToUnits", "userData", "serializedVersion"):
        assert importer[key] == old[key]
    assert importer["spriteSheet"]["secondaryTextures"] == old["spriteSheet"]["secondaryTextures"]
    for key in ("border", "spriteID", "indices"):
        assert importer["spriteSheet"]["sprites"][0][key] == old["spriteSheet"]["sprites"][0][key]
    default, android = importer["platformSettings"]
    assert int(default["maxTextureSize"]) >= max(project.pages[GUID].shape) and android == old["platformSettings"][1]
    assert (importer["spriteMode"], importer["textureType"]) == ("2", "8") and "old 歩" in output.notes[0]
    widths = next(each for each in project.clips[0]["m_FloatCurves"] if each["attribute"] == "m_Size.x")
    assert float(widths["curve"]["m_Curve"][0]["value"]) == 3 / 16
    write_files(output.files.items())
    again = exported(document, tmp_path / "hero.png", "unity", padding=8)
    assert again.files == output.files and not again.notes


@pytest.mark.parametrize("text", ["nonsense", f"guid: {GUID}\nDefaultImporter:\n", f"{MADE_BY_UNITY}<<<<<<< HEAD\n"])
def test_a_damaged_meta_is_refused(tmp_path, text):
    (tmp_path / "hero.png.meta").write_text(text)
    with pytest.raises(UserError, match=r"hero\.png\.meta"):
        files_of(game_document(0), tmp_path / "hero.png")


def test_a_sheet_with_no_animations_is_only_sliced():
    assert {path.name for path in files_of(game_document(0).but(animations=()))} == {"hero.png", "hero.png.meta"}
