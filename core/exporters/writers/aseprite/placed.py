"""Each layer's cels as they lie on the canvas, one for each of the file's frames that has one."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.base.geometry import Point, Rect, Size
from core.codecs.aseprite.records import AseCel
from core.exporters.writers.aseprite.art import Art
from core.exporters.writers.aseprite.canvas import Place
from core.exporters.writers.aseprite.original import Original
from core.exporters.writers.aseprite.timeline import FileTimeline
from core.imaging.region import Region
from core.importers.tags import event_of, event_text
from core.model.animation import Frame
from core.model.layer import PLAIN_CEL, Cel, Layer, UserData

_EVENTS_LAYER = "Events"


class PlacedCel(NamedTuple):
    art: Art | None  # cels that look the same here have the same object
    record: Cel
    link: object  # cels in which this, the art and the user data are all equal are linked


@dataclass
class PlacedLayer:
    layer: Layer
    cels: dict[int, PlacedCel]  # by the number of the file's frame


def placed_layer(
    layer: Layer,
    arts: dict[int, Art],
    frames: dict[int, Frame],
    timeline: FileTimeline,
    canvas: tuple[Size, list[Place]],
    original: Original,
) -> PlacedLayer:
    (size, places), cels, known = canvas, {}, dict[object, Art | None]()
    for number, step in enumerate(() if layer.group else timeline.steps):
        art, record = arts.get(step.frame), layer.cel(step.frame)
        if art:
            frame, corner = frames[step.frame].rect.size, places[number].corner
            if (key := (art, corner, step.flip_x, step.flip_y)) not in known:
                moved = art.placed(frame, corner, step.flip_x, step.flip_y)
                known[key] = _hiding_overflow(moved, Rect(*corner, *frame), size) if record.overflow else moved
            art = known[key]
        elif record is PLAIN_CEL and not ((own := original.cel(layer.id, step.frame)) and _has_properties(own)):
            continue
        cels[number] = PlacedCel(art, record, record.link or (step.frame,))
    return PlacedLayer(layer, cels)


def _has_properties(cel: AseCel) -> bool:
    return bool(cel.user_data and cel.user_data.tail)


def _hiding_overflow(art: Art, frame: Rect, canvas: Size) -> Art | None:
    """Art outside its frame must not come into view on a larger canvas."""
    exposed = (Region.of(Rect(0, 0, *canvas).intersection(art.rect)) - Region.of(frame)).bits_in(art.rect)
    return art.cleared(exposed) if exposed.any() else art


def put_events(layers: list[PlacedLayer], timeline: FileTimeline) -> None:
    """Puts the steps' events in cels' user data. A layer is added rather than replace a note or break a link."""
    uses = [Counter(cel.link for cel in each.cels.values()) for each in layers]
    for number, step in enumerate(timeline.steps):
        cels = [(each, cel) for each in layers if (cel := each.cels.get(number))]
        naming = [each for each, cel in cels if event_of(cel.record.user_data.text)]
        named = event_of(naming[0].cels[number].record.user_data.text) if naming else ""
        if step.frame in timeline.unused or named == step.event:
            continue
        if not naming:
            unlinked = (
                e for e, n in zip(layers, uses, strict=False) if number in e.cels and n[e.cels[number].link] == 1
            )
            free = (each for each in unlinked if not each.cels[number].record.user_data.text)
            naming = [next(free, None) or _events_layer(layers, number)]
        for each in naming[:1] if step.event else naming:
            cel = each.cels.get(number, PlacedCel(None, PLAIN_CEL, (number,)))
            data = UserData(event_text(step.event), cel.record.user_data.colour)
            each.cels[number] = cel._replace(record=cel.record.but(user_data=data))


def _events_layer(layers: list[PlacedLayer], frame: int) -> PlacedLayer:
    for each in layers:
        if each.layer.name == _EVENTS_LAYER and not each.layer.group and frame not in each.cels:
            return each
    layers.append(PlacedLayer(Layer(_EVENTS_LAYER, layers[0].layer.plane), {}))
    return layers[-1]


def distinct_art(layers: Iterable[PlacedLayer]) -> list[Art]:
    return list(dict.fromkeys(cel.art for each in layers for cel in each.cels.values() if cel.art))


def replace_art(layers: Iterable[PlacedLayer], new: dict[Art, Art]) -> None:
    for each in layers:
        each.cels = {
            number: cel._replace(art=cel.art and new.get(cel.art, cel.art)) for number, cel in each.cels.items()
        }


def unstretch(layers: Sequence[PlacedLayer], canvas: Size, by: Size) -> bool:
    """Makes each block of this size one pixel again. False, with nothing changed, if any block has two colours."""
    if by == (1, 1):
        return True
    smaller = {}
    for art in distinct_art(layers):
        pixels = art.pixels[:: by.h, :: by.w]
        whole_blocks = not (art.at.x % by.w or art.at.y % by.h)
        if not (whole_blocks and np.array_equal(pixels.repeat(by.h, 0).repeat(by.w, 1), art.pixels)):
            return False
        smaller[art] = Art(Point(art.at.x // by.w, art.at.y // by.h), pixels)
    if canvas.w % by.w or canvas.h % by.h:
        return False
    replace_art(layers, smaller)
    return True
