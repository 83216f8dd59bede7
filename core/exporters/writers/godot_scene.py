"""A Godot 4 scene and its SpriteFrames. An AnimationPlayer keys the frames, boxes, points, polygons and events."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from core.base.geometry import Rect, Size
from core.base.names import unique_names
from core.exporters.frames.frame_list import printable
from core.exporters.frames.frame_polygons import frame_polygons
from core.exporters.frames.timelines import PlacedPoint, Timeline, box_and_point_names, decimal, poses_of, timelines_of
from core.exporters.output import Output
from core.exporters.pages.layout import Atlas
from core.exporters.writers.godot import external_resource, on_canvas, quoted, sprite_frames
from core.model.document import Document
from core.model.export_job import ExportJob

_NOT_IN_NODE_NAMES, _NOT_IN_ANIMATION_NAMES = r'[.:@/"%]', r"[/:,\[]"
# The signal is the player's, which leaves the root free for the game's own script.
_SCRIPT = '[sub_resource type="GDScript" id="Events"]\nscript/source = "extends AnimationPlayer\n\n{}\n"'.format(
    '@warning_ignore(\\"unused_signal\\")\nsignal event(event_name: String)'
)


class _Node(NamedTuple):
    path: str
    type: str
    keyed: dict[str, list[str | None]]  # by property, its value for each entry; None where it does not matter


def describe(document: Document, job: ExportJob, atlas: Atlas) -> Output:
    frames_path, timelines = job.output.with_suffix(".tres"), timelines_of(atlas.frame_list)
    names = _valid_names((timeline.name for timeline in timelines), _NOT_IN_ANIMATION_NAMES)
    shapes: dict[Size, str] = {}
    nodes = [*_box_and_point_nodes(document, job, atlas, shapes), *_polygon_nodes(document, job, atlas)]
    offsets = [_vector(*region.whole.origin) for region in on_canvas(job, atlas)]
    library = ",\n".join(f'&{quoted(name)}: SubResource("Animation_{number}")' for number, name in enumerate(names))
    (root,) = _valid_names([job.output.stem], _NOT_IN_NODE_NAMES)
    blocks = [
        "[gd_scene format=3]",
        external_resource("SpriteFrames", frames_path, 1),
        _SCRIPT,
        *(f'[sub_resource type="RectangleShape2D" id="{id}"]\nsize = {_vector(*size)}' for size, id in shapes.items()),
        *(_animation(number, timeline, offsets, nodes, atlas) for number, timeline in enumerate(timelines)),
        f'[sub_resource type="AnimationLibrary" id="Library"]\n_data = {{\n{library}\n}}',
        f'[node name={quoted(root)} type="Node2D"]\ntexture_filter = 1',
        '[node name="Sprite" type="AnimatedSprite2D" parent="."]\n'
        f'sprite_frames = ExtResource("1")\nanimation = &{quoted(timelines[0].name)}\n'
        f"centered = false\noffset = {offsets[0]}",
        *map(_node, nodes),
        '[node name="AnimationPlayer" type="AnimationPlayer" parent="."]\n'
        f'libraries = {{\n&"": SubResource("Library")\n}}\nautoplay = {quoted(names[0])}\n'
        'script = SubResource("Events")\n',
    ]
    return Output.of_text({job.output: "\n\n".join(blocks), frames_path: sprite_frames(job, atlas)})


def _box_and_point_nodes(document: Document, job: ExportJob, atlas: Atlas, shapes: dict[Size, str]) -> Iterator[_Node]:
    """Adds to `shapes` the id of a rectangle for each size of box."""
    poses = poses_of(document, job, atlas.frame_list.entries)
    boxes, points = box_and_point_names(poses)
    if boxes:
        yield _Node("Boxes", "Node2D", {})
    for name, node in zip(boxes, _valid_names(boxes, _NOT_IN_NODE_NAMES), strict=True):
        yield _Node(f"Boxes/{node}", "Area2D", {})
        yield _Node(f"Boxes/{node}/Shape", "CollisionShape2D", _box([pose.boxes.get(name) for pose in poses], shapes))
    if points:
        yield _Node("Points", "Node2D", {})
    for name, node in zip(points, _valid_names(points, _NOT_IN_NODE_NAMES), strict=True):
        yield _Node(f"Points/{node}", "Marker2D", _point([pose.points.get(name) for pose in poses]))


def _box(rects: Sequence[Rect | None], shapes: dict[Size, str]) -> dict[str, list[str | None]]:
    """The shape is swapped, not resized: every copy of the scene shares it."""
    ids = [rect and shapes.setdefault(rect.size, f"Box_{len(shapes)}") for rect in rects]
    return {
        "position": [rect and _vector(rect.x + rect.w / 2, rect.y + rect.h / 2) for rect in rects],
        "shape": [id and f'SubResource("{id}")' for id in ids],
        "disabled": ["false" if rect else "true" for rect in rects],
    }


def _point(points: Sequence[PlacedPoint | None]) -> dict[str, list[str | None]]:
    return {
        "position": [point and _vector(point.x, point.y) for point in points],
        "rotation": [point and f"{math.radians(point.angle):.7f}" for point in points],
        "scale": [point and _vector(1, -1 if point.mirrored else 1) for point in points],
        "visible": ["true" if point else "false" for point in points],
    }


def _polygon_nodes(document: Document, job: ExportJob, atlas: Atlas) -> Iterator[_Node]:
    """As many as the frame with the most polygons needs. Godot's polygons have no holes."""
    frames = []
    for polygons, region in zip(frame_polygons(document, atlas.frame_list.entries, job), atlas.regions, strict=True):
        left, top = region.whole.origin
        frames.append([", ".join(f"{decimal(left + x)}, {decimal(top + y)}" for x, y in p.points) for p in polygons])
    yield _Node("Outline", "Area2D", {})
    for number in range(max(map(len, frames))):
        corners = (rings[number] if number < len(rings) else "" for rings in frames)
        keyed: dict[str, list[str | None]] = {"polygon": [f"PackedVector2Array({each})" for each in corners]}
        yield _Node(f"Outline/Polygon{number + 1}", "CollisionPolygon2D", keyed)


def _node(node: _Node) -> str:
    parent, _, name = node.path.rpartition("/")
    lines = [f'[node name={quoted(name)} type="{node.type}" parent={quoted(parent or ".")}]']
    return "\n".join(lines + [f"{key} = {next(filter(None, values))}" for key, values in node.keyed.items()])


def _animation(number: int, timeline: Timeline, offsets: Sequence[str], nodes: Sequence[_Node], atlas: Atlas) -> str:
    tracks = {
        "Sprite:animation": [(Fraction(0), f"&{quoted(timeline.name)}")],
        "Sprite:frame": timeline.keys(map(str, range(len(timeline.entries)))),
        "Sprite:offset": timeline.keys(offsets[entry] for entry in timeline.entries),
        **{
            f"{node.path}:{key}": timeline.keys(values[entry] for entry in timeline.entries)
            for node in nodes
            for key, values in node.keyed.items()
        },
        "AnimationPlayer": [
            (time, f'{{\n"args": [&"event", {quoted(event)}],\n"method": &"emit_signal"\n}}')
            for time, event in timeline.events(atlas.frame_list)
        ],
    }
    lines = [f'[sub_resource type="Animation" id="Animation_{number}"]', f"length = {decimal(timeline.length)}"]
    lines.append(f"loop_mode = {int(timeline.loops)}")
    for track, path in enumerate(path for path, keys in tracks.items() if keys):
        lines += [f"tracks/{track}/{field} = {value}" for field, value in _track(path, tracks[path]).items()]
    return "\n".join(lines)


def _track(path: str, keys: Sequence[tuple[Fraction, str]]) -> dict[str, str]:
    """A path with a property is a track of values, each held until the next; one without calls methods."""
    fields = [
        f'"times": PackedFloat32Array({", ".join(decimal(time) for time, _ in keys)})',
        f'"transitions": PackedFloat32Array({", ".join("1" * len(keys))})',
        *(['"update": 1'] if ":" in path else []),
        f'"values": [{", ".join(value for _, value in keys)}]',
    ]
    kind = '"value"' if ":" in path else '"method"'
    return {"type": kind, "path": f"NodePath({quoted(path)})", "keys": "{\n" + ",\n".join(fields) + "\n}"}


def _valid_names(names: Iterable[str], forbidden: str) -> list[str]:
    return unique_names((re.sub(forbidden, "_", printable(name)) or "_" for name in names), "-")


def _vector(x: float, y: float) -> str:
    return f"Vector2({decimal(x)}, {decimal(y)})"
