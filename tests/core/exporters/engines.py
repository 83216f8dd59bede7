"""Reads atlases by each engine's rules. Every reader gives, for each animation, its frames as they would be played.

libGDX's rules are those of TextureAtlasData.load, and Godot's those of VariantParser, SpriteFrames and AtlasTexture.
"""

import json
import re
from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np

from tests.core.exporters.samples import decoded, in_order


class Played(NamedTuple):
    pixels: np.ndarray  # untrimmed
    pivot: tuple[int, int] | None
    ms: float


def _untrimmed(page, x, y, w, h, left, top, width, height):
    assert w > 0 and h > 0 and x + w <= page.shape[1] and y + h <= page.shape[0]
    pixels = np.zeros((height, width, 4), np.uint8)
    pixels[top : top + h, left : left + w] = page[y : y + h, x : x + w]
    return pixels


def read_json(files):
    stored, directions = {}, {}
    for path in (path for path in files if path.suffix == ".json"):
        data = json.loads(files[path])
        page = decoded(files[path.with_name(data["meta"]["image"])])
        assert page.shape[1::-1] == tuple(data["meta"]["size"].values())
        frames = []
        for each in data["frames"].values() if isinstance(data["frames"], dict) else data["frames"]:
            (w, h), at = each["sourceSize"].values(), each["spriteSourceSize"]
            pixels = _untrimmed(page, *each["frame"].values(), at["x"], at["y"], w, h)
            frames.append(
                Played(pixels, (round(each["pivot"]["x"] * w), round(each["pivot"]["y"] * h)), each["duration"])
            )
        for tag in data["meta"]["frameTags"]:
            assert 0 <= tag["from"] <= tag["to"] < len(frames)
            stored.setdefault(tag["name"], []).extend(frames[tag["from"] : tag["to"] + 1])
            directions[tag["name"]] = tag["direction"]
    return {name: in_order(frames, directions[name]) for name, frames in stored.items()}


def read_sparrow(files):
    frames = {}
    for path in (path for path in files if path.suffix == ".xml"):
        root = ElementTree.fromstring(files[path])
        page = decoded(files[path.with_name(root.get("imagePath"))])
        for element in root:
            n = {key: int(value) for key, value in element.items() if key not in ("name", "animation")}
            trim = (
                -n.get("frameX", 0),
                -n.get("frameY", 0),
                n.get("frameWidth", n["width"]),
                n.get("frameHeight", n["height"]),
            )
            assert element.get("name") not in frames
            pixels = _untrimmed(page, n["x"], n["y"], n["width"], n["height"], *trim)
            frames[element.get("name")] = Played(pixels, (n["pivotX"], n["pivotY"]), n["duration"])
    animations = {}
    for name in sorted(frames):
        animations.setdefault(name.rpartition("_")[0], []).append(frames[name])
    return animations


def read_libgdx(files):
    path = next(path for path in files if path.suffix == ".atlas")
    regions, page, fields = [], None, None
    for line in files[path].decode().split("\n"):
        if not line.strip():
            page = None
        elif ":" in line:
            field, _, values = line.partition(":")
            fields[field.strip()] = [value.strip() for value in values.split(",", 3)]
        elif page is None:
            page, fields = decoded(files[path.with_name(line)]), {}
        else:
            regions.append((line.strip(), page, fields := {}))
    animations = {}
    for name, page, fields in sorted(regions, key=lambda region: int(region[2].get("index", [2**31])[0])):
        n = {field: list(map(int, values)) for field, values in fields.items()}
        x, y, w, h = n["bounds"]
        left, bottom, width, height = n.get("offsets", (0, 0, w, h))
        pixels = _untrimmed(page, x, y, w, h, left, height - h - bottom, width, height)
        animations.setdefault(name, []).append(
            Played(pixels, (n["pivot"][0], height - n["pivot"][1]), n["duration"][0])
        )
    return animations


def godot_animations(text):
    """The resource's array, with each texture as its id."""
    array = text.partition("\n[resource]\nanimations = ")[2]
    return json.loads(re.sub(r'(?m)^("texture": )SubResource\((".*")\)|^("name": )&', r"\1\2\3", array))


def read_godot(files):
    path = next(path for path in files if path.suffix == ".tres")
    text = files[path].decode()
    found = re.findall(r'\[ext_resource type="Texture2D" path=(".*") id="(\w+)"\]', text)
    pages = {id: decoded(files[path.with_name(json.loads(name))]) for name, id in found}
    textures = {}
    for id, page, body in re.findall(
        r'\[sub_resource type="AtlasTexture" id="(\w+)"\]\natlas = ExtResource\("(\w+)"\)([^\[]*)', text
    ):
        rects = {name: json.loads(f"[{numbers}]") for name, numbers in re.findall(r"(\w+) = Rect2\((.*)\)", body)}
        (x, y, w, h), (left, top, wider, taller) = rects["region"], rects.get("margin", (0, 0, 0, 0))
        textures[id] = _untrimmed(pages[page], x, y, w, h, left, top, w + wider, h + taller)
    return {
        each["name"]: [
            Played(textures[f["texture"]], None, 1000 * f["duration"] / each["speed"]) for f in each["frames"]
        ]
        for each in godot_animations(text)
    }


ENGINES = {
    "json-hash": (".json", read_json),
    "json-array": (".json", read_json),
    "sparrow": (".xml", read_sparrow),
    "libgdx": (".atlas", read_libgdx),
    "godot": (".tres", read_godot),
}
