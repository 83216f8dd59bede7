"""JSON and XML files that are evidently not atlases that we read: what each is, and what to export instead."""

from collections.abc import Collection

_PICTURES = "export it as a PNG sequence or a sprite sheet, and open that"
_REPACK = "export it as JSON (hash or array), Sparrow XML or a libGDX atlas, or open its picture"
_TILES = "open the picture of its tileset instead"

_JSON = (  # by keys that the top level has
    ({"skeleton", "bones"}, f"a Spine skeleton; open its .atlas for the parts, or {_PICTURES}"),
    ({"bones", "slots"}, f"a Spine skeleton; open its .atlas for the parts, or {_PICTURES}"),
    ({"modelVersion", "piskel"}, "a Piskel project; give it the suffix .piskel"),
    ({"armature"}, f"a DragonBones skeleton; {_PICTURES}"),
    ({"SubTexture"}, f"a DragonBones texture atlas; {_REPACK}"),
    ({"scon_version"}, f"a Spriter project; {_PICTURES}"),
    ({"tilewidth", "layers"}, f"a Tiled map; {_TILES}"),
    ({"tilewidth", "tilecount"}, "a Tiled tileset; open its picture instead"),
    ({"defs", "levels"}, f"an LDtk project; {_TILES}"),
    ({"fr", "ip", "op"}, f"a Lottie animation; {_PICTURES}"),
    ({"ATLAS"}, "the sprite map of an Adobe Animate texture atlas; use Generate Sprite Sheet there instead"),
    ({"AN"}, "an Adobe Animate texture atlas's animation; use Generate Sprite Sheet there instead"),
    ({"ANIMATION"}, "an Adobe Animate texture atlas's animation; use Generate Sprite Sheet there instead"),
    ({"images", "frames"}, f"an EaselJS sprite sheet; {_REPACK}"),
    ({"file", "frames"}, f"an Egret sprite sheet; {_REPACK}"),
    ({"mc", "res"}, f"an Egret movie clip; {_REPACK}"),
    ({"resourceType"}, f"a GameMaker resource; {_PICTURES}"),
    ({"anims"}, "a list of Phaser animations; open the atlas that it plays instead"),
    ({"asset", "scenes"}, "a glTF model; render it to a PNG sequence, and open that"),
    ({"chars", "common"}, "a bitmap font; open its picture instead"),
)
_XML = {  # by the root element
    "map": f"a Tiled map; {_TILES}",
    "tileset": "a Tiled tileset; open its picture instead",
    "spriter_data": f"a Spriter project; {_PICTURES}",
    "dragonbones": f"a DragonBones skeleton; {_PICTURES}",
    "plist": "a property list; if it is a Cocos atlas, give it the suffix .plist",
    "font": "a bitmap font; open its picture instead",
    "animation-list": "an Android frame animation; open the folder of its pictures instead",
    "domdocument": "a part of an Adobe Animate project; use Generate Sprite Sheet there instead",
}


def unsupported_json(keys: Collection[str]) -> str | None:
    return next((kind for needed, kind in _JSON if needed.issubset(keys)), None)


def unsupported_xml(root: str) -> str | None:
    return _XML.get(root.lower())
