"""A prefab that plays when it is put in a scene, and its controller. Boxes and points are its children."""

from collections.abc import Iterator, Mapping, Sequence

from core.base.names import unique_names
from core.exporters.frames.frame_list import printable
from core.exporters.frames.timelines import StepGeometry, box_and_point_names
from core.exporters.writers.unity.clip import NOTHING, Property
from core.exporters.writers.unity.meta import file_id
from core.exporters.writers.unity.yaml_text import Fields, Verbatim, asset_text, inline

CONTROLLER_ID = 9_100_000
_SPRITE_MATERIAL = inline(fileID=10_754, guid=Verbatim("0000000000000000f000000000000000"), type=0)
_BOX = "BoxCollider2D"
_STATES_A_COLUMN = 12


def animated_properties(poses: Sequence[StepGeometry], pixels_a_unit: float) -> Iterator[Property]:
    """In Unity's units, with y upwards and angles anticlockwise."""
    boxes, points = box_and_point_names(poses)
    unit = 1 / pixels_a_unit
    for name, path in zip(boxes, _paths("Boxes", boxes), strict=True):
        rects = [pose.boxes.get(name) for pose in poses]
        yield Property(path, _BOX, "m_Enabled", [rect is not None for rect in rects])
        yield Property(path, _BOX, "m_Offset.x", [rect and (rect.x + rect.w / 2) * unit for rect in rects])
        yield Property(path, _BOX, "m_Offset.y", [rect and -(rect.y + rect.h / 2) * unit for rect in rects])
        yield Property(path, _BOX, "m_Size.x", [rect and rect.w * unit for rect in rects])
        yield Property(path, _BOX, "m_Size.y", [rect and rect.h * unit for rect in rects])
    for name, path in zip(points, _paths("Points", points), strict=True):
        placed = [pose.points.get(name) for pose in poses]
        yield Property(path, "GameObject", "m_IsActive", [at is not None for at in placed])
        yield Property(
            path, "Transform", "position", [at and inline(x=at.x * unit, y=-at.y * unit, z=0) for at in placed]
        )
        yield Property(path, "Transform", "angles", [at and inline(x=0, y=0, z=-at.angle) for at in placed])
        yield Property(
            path, "Transform", "scale", [at and inline(x=1, y=-1 if at.mirrored else 1, z=1) for at in placed]
        )


def prefab_text(name: str, sprite: Verbatim, controller: Verbatim, properties: Sequence[Property]) -> str:
    renderer = {"m_Materials": [_SPRITE_MATERIAL], "m_Sprite": sprite, "m_Color": inline(r=1, g=1, b=1, a=1)}
    components: dict[str, dict[str, Fields]] = {
        "": {
            "SpriteRenderer": {"m_Enabled": 1, "m_CastShadows": 0, "m_ReceiveShadows": 0, **renderer},
            "Animator": {"serializedVersion": 3, "m_Enabled": 1, "m_Controller": controller, "m_CullingMode": 0},
        }
    }
    for path, component, _, _ in properties:
        components.setdefault(_parent(path), {})
        own = components.setdefault(path, {})
        if component == _BOX:  # off until a clip sizes it
            own[component] = {"m_Enabled": 0, "m_IsTrigger": 1, "serializedVersion": 2}
    return asset_text(
        each for path in components for each in _objects(path, path.rpartition("/")[2] or name, components)
    )


def controller_text(name: str, clips: Mapping[str, Verbatim]) -> str:
    """A state for each clip, by name, with no transitions. The first plays at the start."""
    names = unique_names((state.replace(".", "_") for state in clips), "_")  # a dot parts a layer from a state
    ids, machine = [file_id(f"state {state}") for state in names], file_id("state machine")
    children = []
    for number, id in enumerate(ids):
        column, row = divmod(number, _STATES_A_COLUMN)
        place = inline(x=300 + 240 * column, y=60 * row, z=0)
        children.append({"serializedVersion": 1, "m_State": inline(fileID=id), "m_Position": place})
    layer = {"serializedVersion": 5, "m_Name": "Base Layer", "m_StateMachine": inline(fileID=machine)}
    layer |= {"m_SyncedLayerIndex": -1, "m_Controller": inline(fileID=CONTROLLER_ID)}
    hidden = {"serializedVersion": 5, "m_ObjectHideFlags": 1}
    states = {"m_Name": "Base Layer", "m_ChildStates": children, "m_DefaultState": inline(fileID=ids[0])}
    return asset_text(
        [
            (
                "AnimatorController",
                CONTROLLER_ID,
                {"m_Name": name, "serializedVersion": 5, "m_AnimatorLayers": [layer]},
            ),
            *(
                (
                    "AnimatorState",
                    id,
                    hidden | {"m_Name": state, "m_Speed": 1, "m_WriteDefaultValues": 1, "m_Motion": clip},
                )
                for id, state, clip in zip(ids, names, clips.values(), strict=True)
            ),
            ("AnimatorStateMachine", machine, hidden | states),
        ]
    )


def _objects(path: str, name: str, components: Mapping[str, dict[str, Fields]]) -> Iterator[tuple[str, int, Fields]]:
    """The game object at this path, and its components."""
    transform = {
        "m_LocalRotation": inline(x=0, y=0, z=0, w=1),
        "m_LocalPosition": inline(x=0, y=0, z=0),
        "m_LocalScale": inline(x=1, y=1, z=1),
        "m_Children": [_reference(child, "Transform") for child in components if child and _parent(child) == path],
        "m_Father": _reference(_parent(path), "Transform") if path else NOTHING,
    }
    own = {"Transform": transform} | components[path]
    listed = [{"component": _reference(path, kind)} for kind in own]
    fields = {"serializedVersion": 6, "m_Component": listed, "m_Name": name, "m_TagString": "Untagged", "m_IsActive": 1}
    yield "GameObject", file_id(f"GameObject {path}"), fields
    for kind in own:
        yield kind, file_id(f"{kind} {path}"), {"m_GameObject": _reference(path, "GameObject"), **own[kind]}


def _reference(path: str, kind: str) -> Verbatim:
    return inline(fileID=file_id(f"{kind} {path}"))


def _parent(path: str) -> str:
    return path.rpartition("/")[0]


def _paths(parent: str, names: Sequence[str]) -> list[str]:
    return unique_names((f"{parent}/{printable(name).replace('/', '_') or '_'}" for name in names), "-")
