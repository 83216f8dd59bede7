"""An animation clip: the sprite, the events, and the curves of the prefab's boxes and points."""

import math
import zlib
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from core.exporters.frames.frame_list import FrameList
from core.exporters.frames.timelines import Timeline
from core.exporters.writers.unity.yaml_text import Fields, Verbatim, asset_text, class_id, inline

CLIP_ID = 7_400_000
NOTHING = inline(fileID=0)
_MOST_SAMPLES = 1000
_HELD = Verbatim("Infinity")  # the slope of a key that lasts until the next
_CONSTANT_TANGENTS, _NO_RECEIVER_NEEDED, _SPRITE_BINDING = 103, 1, 23
# For each property of a transform: the clip's list of curves, and its binding's attribute and type.
_TRANSFORM = {
    "position": ("m_PositionCurves", 1, 0),
    "angles": ("m_EulerCurves", 4, 4),
    "scale": ("m_ScaleCurves", 3, 0),
}


class Property(NamedTuple):
    """Something animated on one of the prefab's objects."""

    path: str
    component: str
    name: str
    values: Sequence[float | Verbatim | None]  # for each entry; None where it does not matter


def clip_text(
    name: str, timeline: Timeline, frame_list: FrameList, sprites: Sequence[Verbatim], properties: Sequence[Property]
) -> str:
    rate = min(_MOST_SAMPLES, math.lcm(*(time.denominator for time in (*timeline.starts, timeline.length))))
    shown = [(start, sprites[entry]) for start, entry in zip(timeline.starts, timeline.entries, strict=True)]
    # Unity ends a clip one sample after its last sprite key, so a longer last frame needs a second key.
    if (last := timeline.length - Fraction(1, rate)) > shown[-1][0]:
        shown.append((last, shown[-1][1]))
    curves: Fields = {field: [] for field in ("m_EulerCurves", "m_PositionCurves", "m_ScaleCurves", "m_FloatCurves")}
    bindings = []
    for path, component, attribute, values in properties:
        if keys := timeline.keys(values[entry] for entry in timeline.entries):
            if attribute in _TRANSFORM:
                field, code, custom_type = _TRANSFORM[attribute]
                curves[field].append({"curve": _curve(keys), "path": path})
                bindings.append(_binding(path, component, code, custom_type))
            else:
                curves["m_FloatCurves"].append({"curve": _curve(keys), **_target(path, component, attribute)})
                bindings.append(_binding(path, component, zlib.crc32(attribute.encode()), 0))
    sprite_curve = {"curve": [{"time": time, "value": sprite} for time, sprite in shown]}
    fields = {
        "m_ObjectHideFlags": 0,
        "m_Name": name,
        "serializedVersion": 6,
        "m_Legacy": 0,
        "m_Compressed": 0,
        "m_UseHighQualityCurve": 1,
        **curves,
        "m_PPtrCurves": [sprite_curve | _target("", "SpriteRenderer", "m_Sprite")],
        "m_SampleRate": rate,
        "m_WrapMode": 0,
        "m_ClipBindingConstant": {
            "genericBindings": [*bindings, _binding("", "SpriteRenderer", 0, _SPRITE_BINDING)],
            "pptrCurveMapping": [sprite for _, sprite in shown],
        },
        "m_AnimationClipSettings": {
            "serializedVersion": 2,
            "m_StartTime": 0,
            "m_StopTime": timeline.length,
            "m_LoopTime": timeline.loops,
        },
        "m_EditorCurves": [],
        "m_EulerEditorCurves": [],
        "m_Events": list(_events(timeline, frame_list)),
    }
    return asset_text([("AnimationClip", CLIP_ID, fields)])


def _curve(keys: Sequence[tuple[Fraction, float | Verbatim]]) -> Fields:
    slope = inline(x=_HELD, y=_HELD, z=_HELD) if isinstance(keys[0][1], Verbatim) else _HELD
    held = {"inSlope": slope, "outSlope": slope, "tangentMode": _CONSTANT_TANGENTS}
    listed = [{"serializedVersion": 3, "time": time, "value": value, **held, "weightedMode": 0} for time, value in keys]
    return {"serializedVersion": 2, "m_Curve": listed, "m_PreInfinity": 2, "m_PostInfinity": 2, "m_RotationOrder": 4}


def _target(path: str, component: str, attribute: str) -> Fields:
    return {"attribute": attribute, "path": path, "classID": class_id(component), "script": NOTHING}


def _binding(path: str, component: str, attribute: int, custom_type: int) -> Fields:
    return {
        "serializedVersion": 2,
        "path": zlib.crc32(path.encode()),
        "attribute": attribute,
        "script": NOTHING,
        "typeID": class_id(component),
        "customType": custom_type,
        "isPPtrCurve": custom_type == _SPRITE_BINDING,
    }


def _events(timeline: Timeline, frame_list: FrameList) -> Iterator[Fields]:
    """The event's name is an argument, so it can be any text and calls no other method of the game."""
    for time, event in timeline.events(frame_list):
        yield {
            "time": time,
            "functionName": "OnSpriteEvent",
            "data": event,
            "objectReferenceParameter": NOTHING,
            "floatParameter": 0,
            "intParameter": 0,
            "messageOptions": _NO_RECEIVER_NEEDED,
        }
