"""Godot 4's SpriteFrames resource, for an AnimatedSprite2D."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from statistics import multimode

from core.base.geometry import Rect
from core.base.limits import check_frame_count
from core.base.names import unused_name
from core.base.progress import Progress
from core.exporters.atlas import atlas_of
from core.exporters.frames.frame_list import FrameList, animation_names, frames_as_played
from core.exporters.losses import lost_parts
from core.exporters.output import Output
from core.exporters.pages.layout import DescriptorKind, PlacedFrame
from core.model.document import Document
from core.model.export_job import ExportJob

_Texture = tuple[int, Rect, Rect]  # page, region and margin


def write(document: Document, job: ExportJob, progress: Progress) -> Output:
    atlas, images = atlas_of(document, job, frames_as_played(document, job), DescriptorKind.ONE_FOR_ALL_PAGES, progress)
    frame_list = atlas.frame_list
    played = range(frame_list.tags[-1].span.stop if frame_list.tags else len(frame_list.entries))
    regions = atlas.aligned(played if job.align else ())
    ids: dict[_Texture, int] = {}
    textures = [ids.setdefault(_texture(region), len(ids)) for region in regions]
    blocks = [f'[gd_resource type="SpriteFrames" load_steps={len(images.names) + len(ids) + 1} format=3]']
    # Godot resolves a relative path from the resource's folder, so the pair can go anywhere in a project.
    blocks += [
        f'[ext_resource type="Texture2D" path={_quoted(name)} id="{n + 1}"]' for n, name in enumerate(images.names)
    ]
    blocks += [_sub_resource(id, *texture) for texture, id in ids.items()]
    blocks.append(f"[resource]\nanimations = [{', '.join(_animations(frame_list, textures))}]\n")
    notes = lost_parts(document, frame_list, "SpriteFrames", ("boxes", "events"))
    if job.align:
        x, y = regions[0].whole.origin
        notes.append(f"SpriteFrames has no pivots: to stand on them, turn Centered off and set Offset to ({x}, {y}).")
    return images.described({job.output: "\n\n".join(blocks)}, notes)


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
