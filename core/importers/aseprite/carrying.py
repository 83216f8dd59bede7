"""What is carried of an Aseprite file: the file itself, less the pixels that the sheet holds exactly."""

from dataclasses import replace

from core.base.geometry import Size
from core.codecs.aseprite.encoder import encode
from core.codecs.aseprite.records import INDEXED, AseCel, AseImage, AseSprite, CelKind, LayerFlag
from core.model.carried import Carried

FORMAT = "aseprite"
_NO_IMAGE = AseImage(Size(0, 0), b"", CelKind.RAW)


def carried_of(sprite: AseSprite, untagged: str, indexed: bool) -> Carried:
    """Tilemaps and references keep their pixels, as do all the cels of an indexed sprite that was opened as RGBA."""
    lost_indices = sprite.depth == INDEXED and not indexed
    whole = [lost_indices or bool(layer.flags & LayerFlag.REFERENCE) for layer in sprite.layers]
    frames = []
    for frame in sprite.frames:
        cels = {}
        for layer, cel in frame.cels.items():
            if whole[layer] or cel.image.kind == CelKind.TILES:
                cels[layer] = cel
            elif cel.link is None and _has_more_than_the_model(cel):
                cels[layer] = replace(cel, image=_NO_IMAGE)
        frames.append(replace(frame, cels=cels))
    layers, numbers = {number + 1: number for number in range(len(whole))}, {n: n for n in range(len(frames))}
    return Carried(FORMAT, encode(replace(sprite, frames=frames)), layers, numbers, untagged, indexed)


def _has_more_than_the_model(cel: AseCel) -> bool:
    return bool(cel.user_data or cel.extra or any(cel.reserved))
