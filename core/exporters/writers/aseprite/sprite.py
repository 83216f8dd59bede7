"""A document as a sprite's records."""

from dataclasses import replace
from typing import NamedTuple

from core.base.geometry import Point, Size
from core.base.progress import Progress, SubProgress
from core.codecs.aseprite.fields import colour_space_of, profile_of
from core.codecs.aseprite.images import CelImages
from core.codecs.aseprite.records import INDEXED, MOST, AseFrame, AseSprite, FileFlag
from core.exporters.writers.aseprite.art import Art, layer_art
from core.exporters.writers.aseprite.baking import baked
from core.exporters.writers.aseprite.canvas import canvas_of
from core.exporters.writers.aseprite.colours import Colours, choose_colours, unseen_indices
from core.exporters.writers.aseprite.kept_cels import KeptCels
from core.exporters.writers.aseprite.layers import cel_records, layer_record
from core.exporters.writers.aseprite.original import Original
from core.exporters.writers.aseprite.placed import PlacedLayer, placed_layer, put_events, unstretch
from core.exporters.writers.aseprite.slices import slices_of
from core.exporters.writers.aseprite.timeline import FileTimeline, milliseconds_of, timeline_of
from core.importers.aseprite.pixel_ratio import SQUARE, stretch_of
from core.model.document import Document
from core.model.layer import BlendMode


class Written(NamedTuple):
    sprite: AseSprite
    original: Original
    timeline: FileTimeline
    numbers: dict[int, int]  # each layer's in the sprite, by its id
    arts: list[dict[int, Art]]  # of the document's layers
    pivots: list[Point]  # where each frame's belongs on the canvas


def sprite_of(document: Document, progress: Progress) -> Written:
    original, sheet = Original(document, progress), document.sheet
    timeline, unseen = timeline_of(document, original), unseen_indices(document, original)
    arts = [layer_art(document, n, unseen) for n in SubProgress(progress, 0, 2).through(range(len(sheet.layers)))]
    flat = baked(document, list(zip(sheet.layers, arts, strict=True)), SubProgress(progress, 1, 2))
    size, places = canvas = canvas_of(document.frames, timeline.steps, flat, original.exists)
    layers = [placed_layer(layer, art, document.frames, timeline, canvas, original) for layer, art in flat]
    put_events(layers, timeline)
    own, stretch = original.sprite, stretch_of(original.sprite)
    if not (keeps_ratio := unstretch(layers, size, stretch)):
        stretch = SQUARE
    colours = choose_colours(document, original, layers, timeline.steps)
    sprite = replace(
        own,
        size=Size(size.w // stretch.w, size.h // stretch.h),
        depth=colours.depth,
        clear_index=colours.clear_index,
        flags=_flags(own, layers),
        pixel_ratio=own.pixel_ratio if keeps_ratio else SQUARE,
        frames=_frames(timeline, colours, original),
        tags=list(timeline.tags.values()),
        slices=slices_of(document.frames, timeline.steps, canvas, stretch, original),
    )
    if colours.palettes[0] is not original.palette:
        sprite.colour_count = min(len(colours.palettes[0].colours), MOST)
    if document.colour_space != colour_space_of(own.profile):
        sprite.profile = profile_of(document.colour_space)
    _add_layers(sprite, layers, timeline, colours, original, SubProgress(progress, 1, 2))
    numbers = {each.layer.id: number for number, each in enumerate(layers)}
    return Written(sprite, original, timeline, numbers, arts, [place.pivot for place in places])


def _flags(own: AseSprite, layers: list[PlacedLayer]) -> int:
    """Either all of a file's groups blend, or none does."""
    flags, groups = own.flags, [each.layer for each in layers if each.layer.group]
    if groups:
        blend = any((group.blend, group.opacity) != (BlendMode.PASS_THROUGH, 255) for group in groups)
        flags = flags & ~int(FileFlag.GROUPS_BLEND) | FileFlag.GROUPS_BLEND * blend
    return flags | FileFlag.LAYER_OPACITY * any(each.layer.opacity < 255 for each in layers)


def _frames(timeline: FileTimeline, colours: Colours, original: Original) -> list[AseFrame]:
    frames, seen = [], set()
    for step, duration, palette in zip(timeline.steps, milliseconds_of(timeline), colours.palettes, strict=True):
        own = None if step.frame in seen else original.frame(step.frame)
        frames.append(replace(own, duration=duration, palette=palette, cels={}) if own else AseFrame(duration, palette))
        seen.add(step.frame)
    return frames


def _add_layers(
    sprite: AseSprite,
    layers: list[PlacedLayer],
    timeline: FileTimeline,
    colours: Colours,
    original: Original,
    progress: Progress,
) -> None:
    own = original.sprite
    same_pixels = sprite.depth == own.depth and (own.depth != INDEXED or sprite.clear_index == own.clear_index)
    same_rules, images, levels = (sprite.flags, sprite.depth) == (own.flags, own.depth), CelImages(own), {0: -1}
    sprite.layers, sprite.tilesets = [], own.tilesets if same_pixels else []
    for number, each in enumerate(progress.through(layers)):
        layer = each.layer
        kept = KeptCels(original, images, each, colours) if same_pixels and layer.id in original.layers else None
        cels, tilemap = cel_records(each, timeline.steps, colours, original, kept)
        level = levels[layer.parent] + 1
        levels |= {layer.id: level} if layer.group else {}
        sprite.layers.append(layer_record(layer, level, tilemap and not layer.group, original, same_rules))
        for frame, cel in cels.items():
            sprite.frames[frame].cels[number] = cel
