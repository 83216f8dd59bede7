"""A page's import settings: its sprites, with their pivots and physics shapes. Unity measures up from the bottom."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from core.analysis.polygons import Polygon
from core.base.errors import FileError, UserError
from core.base.geometry import Size
from core.exporters.pages.layout import PlacedFrame
from core.exporters.pages.packer import round_up
from core.exporters.writers.unity.meta import file_id, hashed, meta_of
from core.exporters.writers.unity.yaml_text import (
    Fields,
    Verbatim,
    block,
    entries_of,
    inline,
    scalar,
    unquoted,
    value_of,
)

_IMPORTER = "TextureImporter"
_LARGEST_SIDE, _DEFAULT_SIDE, _PIXELS_A_UNIT = 16_384, 2048, 100
_SPRITE_CLASS, _SPRITE_TYPE, _SEVERAL_SPRITES, _CUSTOM_PIVOT = 213, 8, 2, 9
_NEEDED = {"nPOTScale": 0, "spriteMode": _SEVERAL_SPRITES, "textureType": _SPRITE_TYPE, "textureShape": 1}
_DEFAULTS: Fields = {
    "internalIDToNameTable": [],
    "externalObjects": {},
    "serializedVersion": 11,
    "mipmaps": {"mipMapMode": 0, "enableMipMap": 0, "sRGBTexture": 1},
    "isReadable": 0,
    "maxTextureSize": _DEFAULT_SIDE,
    "textureSettings": {"serializedVersion": 2, "filterMode": 0, "aniso": 1, "wrapU": 1, "wrapV": 1, "wrapW": 1},
    **_NEEDED,
    "spriteExtrude": 1,
    "spriteMeshType": 0,  # the whole rectangle: a tight mesh may clip pixels
    "spritePixelsToUnits": _PIXELS_A_UNIT,
    "spriteGenerateFallbackPhysicsShape": 0,
    "alphaUsage": 1,
    "alphaIsTransparency": 1,
    "platformSettings": [
        {
            "serializedVersion": 3,
            "buildTarget": "DefaultTexturePlatform",
            "maxTextureSize": _DEFAULT_SIDE,
            "resizeAlgorithm": 0,
            "textureFormat": -1,
            "textureCompression": 0,
            "crunchedCompression": 0,
            "overridden": 0,
        }
    ],
    "spriteSheet": {"serializedVersion": 2, "sprites": []},
}


class UnitySprite(NamedTuple):
    name: str
    region: PlacedFrame
    polygons: Sequence[Polygon]  # from the top-left of the untrimmed frame


class Texture:
    """Of a `.meta` that is already there, only the lines that the new sprites need are changed."""

    def __init__(self, page: Path, size: Size, source_name: str) -> None:
        if max(size) > _LARGEST_SIDE:
            raise UserError(f"Unity's textures are at most {_LARGEST_SIDE:,} pixels a side; set a maximum page size")
        self.meta, self._size = meta_of(page, source_name, _IMPORTER, _DEFAULTS), size
        self._top = entries_of(self.meta.text, 0)
        if _IMPORTER not in self._top:
            raise FileError(self.meta.path, "it has no texture settings; let Unity import the picture, or delete it")
        self._settings = entries_of(self._top[_IMPORTER].partition("\n")[2], 2)
        self._sheet = entries_of(self._settings.get("spriteSheet", "").partition("\n")[2], 4)
        listed = re.split(r"(?m)^    - ", self._sheet.get("sprites", ""))[1:]
        sprites = (entries_of(" " * 6 + text, 6) for text in listed)
        self._old = {unquoted(value_of(sprite.get("name", ""))): sprite for sprite in sprites}

    @property
    def pixels_a_unit(self) -> float:
        text = value_of(self._settings.get("spritePixelsToUnits", ""))
        return (float(text) if re.fullmatch(r"\d+(\.\d+)?", text) else 0) or _PIXELS_A_UNIT

    def sprite_id(self, name: str) -> int:
        text = value_of(self._old.get(name, {}).get("internalID", ""))
        return int(text) if re.fullmatch(r"-?[1-9]\d{0,18}", text) else file_id(name)

    def sliced_in_unity(self) -> set[str]:
        """The names of the sprites in the `.meta` on disk that no export made."""
        return {name for name in self._old if self.sprite_id(name) != file_id(name)}

    def text(self, sprites: Sequence[UnitySprite]) -> str:
        ids = {sprite.name: self.sprite_id(sprite.name) for sprite in sprites}
        sheet = self._sheet | {
            "sprites": "    sprites:\n" + "".join(map(self._sprite_text, sprites)),
            "nameFileIdTable": block({"nameFileIdTable": {scalar(name): ids[name] for name in sorted(ids)}}, 4),
        }
        table = [{"first": {_SPRITE_CLASS: id}, "second": name} for name, id in ids.items()]
        settings = self._settings | entries_of(block(_NEEDED | {"internalIDToNameTable": table}, 2), 2)
        if settings.pop("fileIDToRecycleName", None):  # the table of ids before Unity 2019, which would override ours
            settings["serializedVersion"] = block({"serializedVersion": 10}, 2)
        settings["spriteSheet"] = "  spriteSheet:\n" + "".join(sheet.values())
        importer = self._large_enough(f"{_IMPORTER}:\n" + "".join(settings.values()))
        return "".join((self._top | {_IMPORTER: importer}).values())

    def _large_enough(self, text: str) -> str:
        """Raises the size limits that would shrink the page, but for one that was set for a single platform."""
        side = round_up(max(self._size))
        limit = r"(?m)(?<= maxTextureSize: )\d+$(?!(\n    \w.*)*?\n    overridden: 1)"
        return re.sub(limit, lambda found: str(max(side, int(found[0]))), text)

    def _sprite_text(self, sprite: UnitySprite) -> str:
        """What was set on it in Unity, such as its border, stays."""
        rect, drawn = sprite.region.rect, sprite.region.drawn
        inset = drawn.within(sprite.region.whole)
        middle_x, middle_y = inset.x + inset.w / 2, inset.y + inset.h / 2
        rings = (ring for polygon in sprite.polygons for ring in (polygon.points, *polygon.holes))
        bottom = self._size.h - rect.bottom
        own = {
            "serializedVersion": 2,
            "name": sprite.name,
            "rect": {"serializedVersion": 2, "x": rect.x, "y": bottom, "width": rect.w, "height": rect.h},
            "alignment": _CUSTOM_PIVOT,
            "pivot": inline(x=-drawn.x / drawn.w, y=drawn.bottom / drawn.h),
            "physicsShape": [[inline(x=x - middle_x, y=middle_y - y) for x, y in ring] for ring in rings],
            "internalID": self.sprite_id(sprite.name),
        }
        defaults = {
            "border": inline(x=0, y=0, z=0, w=0),
            "outline": [],
            "tessellationDetail": 0,
            "bones": [],
            "spriteID": Verbatim(hashed(sprite.name)),
        }
        fields = entries_of(block(own, 6), 6)
        entries = (self._old.get(sprite.name) or fields | entries_of(block(defaults, 6), 6)) | fields
        return "    - " + "".join(entries.values()).lstrip()
