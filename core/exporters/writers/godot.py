"""Godot 4's SpriteFrames resource, for an AnimatedSprite2D."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from statistics import multimode

from core.base.geometry import Rect
from core.base.limits import check_frame_count
from core.base.names import unused_name
from core.exporters.frames.frame_list import FrameList, animation_names
from core.exporters.job.file_names import page_paths
from core.exporters.output import Output
from core.exporters.pages.layout import Atlas, PlacedFrame
from core.model.document import Document
from core.model.export_job import ExportJob

_Texture = tuple[int, Rect, Rect]  # page, region and margin


def describe(document: Document, job: ExportJob, atlas: Atlas) -> Output:
    frame_list, images = atlas.frame_list, page_paths(job, len(atlas.pages))
    played = range(frame_list.tags[-1].span.stop if frame_list.tags else len(frame_list.entries))
    regions = atlas.aligned(played if job.align else ())
    ids: dict[_Texture, int] = {}
    textures = [ids.setdefault(_texture(region), len(ids)) for region in regions]
    blocks = [f'[gd_resource type="SpriteFrames" load_steps={len(images) + len(ids) + 1} format=3]']
    # Godot resolves a relative path from the resource's folder, so the pair can go anywhere in a project.
    blocks += [
        f'[ext_resource type="Texture2D" path={_quoted(path.name)} id="{n + 1}"]' for n, path in enumerate(images)
    ]
    blocks += [_sub_resource(id, *texture) for texture, id in ids.items()]
    blocks.append(f"[resource]\nanimations = [{', '.join(_animations(frame_list, textures))}]\n")
    x, y = regions[0].whole.origin
    note = f"SpriteFrames has no pivots: to stand on them, turn Centered off and set Offset to ({x}, {y})."
    return Output.of_text({job.output: "\n\n".join(blocks)}, *([note] if job.align else []))


def _texture(region: PlacedFrame) -> _Texture:
    page, rect, drawn, whole = region
    return page, rect, Rect(*drawn.within(whole).origin, whole.w - drawn.w, whole.h - drawn.h)


def _sub_resource(id: int, page: int, region: Rect, margin: Rect) -> str:
    lines = [f'[sub_resource type="AtlasTexture" id="AtlasTexture_{id}"]', f'atlas = ExtResource("{page + 1}")']
    lines += [f"{name} = Rect2{tuple(rect)}" for name, rect in (("region", region), ("margin", margin)) if any(rect)]
    return "\n".join(lines)


def _animations(frame_list: FrameList, textures: Sequence[int]) -> Iterator[str]:
    """Godot loops for ever or plays once, so other repeat counts are written out."""
    names = animation_names(frame_list)
    runs = [(name, span, animation.repeat) for name, (animation, span) in zip(names, frame_list.tags, strict=True)]
    if rest := range(runs[-1][1].stop if runs else 0, len(frame_list.entries)):
        runs.append((unused_name("other frames" if runs else "default", names), rest, 0))
    check_frame_count(sum(len(span) * max(0, repeat - 1) for _, span, repeat in runs))
    for name, span, repeat in runs:
        beat: Fraction = min(multimode(frame_list.entries[entry].duration for entry in span))
        frames = [
            f'{{\n"duration": {float(frame_list.entries[entry].duration / beat)},\n'
            f'"texture": SubResource("AtlasTexture_{textures[entry]}")\n}}'
            for entry in span
        ]
        yield (
            f'{{\n"frames": [{", ".join(frames * max(1, repeat))}],\n"loop": {"false" if repeat else "true"},\n'
            f'"name": &{_quoted(name)},\n"speed": {float(1 / beat)}\n}}'
        )


def _quoted(text: str) -> str:
    """Other characters stay as they are: Godot's parser garbles a \\u escape that is past ASCII."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'
