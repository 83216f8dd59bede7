"""Godot 4's SpriteFrames resource, for an AnimatedSprite2D."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from pathlib import Path
from statistics import multimode

from core.base.geometry import Rect
from core.exporters.frames.frame_list import FrameList
from core.exporters.frames.timelines import timelines_of
from core.exporters.job.file_names import page_paths
from core.exporters.output import Output
from core.exporters.pages.layout import Atlas, PlacedFrame
from core.model.document import Document
from core.model.export_job import ExportJob

_Texture = tuple[int, Rect, Rect]  # page, region and margin


def describe(document: Document, job: ExportJob, atlas: Atlas) -> Output:
    x, y = on_canvas(job, atlas)[0].whole.origin
    note = f"To stand on the pivot, turn Centered off and set Offset to ({x}, {y}); a Godot 4 scene has that done."
    return Output.of_text({job.output: sprite_frames(job, atlas)}, *([note] if job.align else []))


def on_canvas(job: ExportJob, atlas: Atlas) -> list[PlacedFrame]:
    """SpriteFrames has no pivots, so the frames that play get one canvas, and one offset serves them all."""
    tags = atlas.frame_list.tags
    return atlas.aligned(range(tags[-1].span.stop if tags else len(atlas.regions)) if job.align else ())


def sprite_frames(job: ExportJob, atlas: Atlas) -> str:
    frame_list, images, regions = atlas.frame_list, page_paths(job, len(atlas.pages)), on_canvas(job, atlas)
    ids: dict[_Texture, int] = {}
    textures = [ids.setdefault(_texture(region), len(ids)) for region in regions]
    blocks = [f'[gd_resource type="SpriteFrames" load_steps={len(images) + len(ids) + 1} format=3]']
    blocks += [external_resource("Texture2D", path, number + 1) for number, path in enumerate(images)]
    blocks += [_sub_resource(id, *texture) for texture, id in ids.items()]
    blocks.append(f"[resource]\nanimations = [{', '.join(_animations(frame_list, textures))}]\n")
    return "\n\n".join(blocks)


def external_resource(type: str, path: Path, id: int) -> str:
    """Godot resolves a relative path from the file that holds it, so the files can go anywhere in a project."""
    return f'[ext_resource type="{type}" path={quoted(path.name)} id="{id}"]'


def quoted(text: str) -> str:
    """Other characters stay as they are: Godot's parser garbles a \\u escape that is past ASCII."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _texture(region: PlacedFrame) -> _Texture:
    drawn, whole = region.drawn, region.whole
    return region.page, region.rect, Rect(*drawn.within(whole).origin, whole.w - drawn.w, whole.h - drawn.h)


def _sub_resource(id: int, page: int, region: Rect, margin: Rect) -> str:
    lines = [f'[sub_resource type="AtlasTexture" id="AtlasTexture_{id}"]', f'atlas = ExtResource("{page + 1}")']
    lines += [f"{name} = Rect2{tuple(rect)}" for name, rect in (("region", region), ("margin", margin)) if any(rect)]
    return "\n".join(lines)


def _animations(frame_list: FrameList, textures: Sequence[int]) -> Iterator[str]:
    for timeline in timelines_of(frame_list):
        beat: Fraction = min(multimode(frame_list.entries[entry].duration for entry in timeline.entries))
        frames = [
            f'{{\n"duration": {float(frame_list.entries[entry].duration / beat)},\n'
            f'"texture": SubResource("AtlasTexture_{textures[entry]}")\n}}'
            for entry in timeline.entries
        ]
        yield (
            f'{{\n"frames": [{", ".join(frames)}],\n"loop": {str(timeline.loops).lower()},\n'
            f'"name": &{quoted(timeline.name)},\n"speed": {float(1 / beat)}\n}}'
        )
