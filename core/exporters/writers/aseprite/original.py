"""The Aseprite file that a document came from, as it is carried."""

import zlib
from dataclasses import replace

import numpy as np

from core.base.errors import UserError
from core.base.geometry import Size
from core.base.progress import Progress
from core.codecs.aseprite.decoder import decode
from core.codecs.aseprite.images import image_pixels, packed_image, tile_pixels
from core.codecs.aseprite.records import INDEXED, AseCel, AseFrame, AseLayer, AsePalette, AseSprite, CelKind
from core.imaging.pixels import Rgba
from core.importers.aseprite.carrying import FORMAT
from core.importers.aseprite.cels import first_of_link
from core.importers.aseprite.colours import CLEAR
from core.model.carried import Carried
from core.model.document import Document


class Original:
    """For a document that came from elsewhere, an empty sprite."""

    def __init__(self, document: Document, progress: Progress) -> None:
        carried = document.carried if document.carried and document.carried.format == FORMAT else None
        self.exists, self.carried = carried is not None, carried or Carried(FORMAT, b"")
        try:
            self.sprite = decode(carried.content, progress) if carried else _empty_sprite()
        except UserError as error:
            raise UserError(f"what the project keeps of its Aseprite file cannot be read: {error}") from error
        self.layers = {id: n for id, n in self.carried.layers.items() if 0 <= n < len(self.sprite.layers)}
        self.frames = {id: n for id, n in self.carried.frames.items() if 0 <= n < len(self.sprite.frames)}
        if self.carried.indexed and document.sheet.palette and self.sprite.depth == INDEXED:
            _follow_reordering(self.sprite, document.sheet.palette)

    @property
    def palette(self) -> AsePalette:
        return self.sprite.frames[0].palette

    def layer(self, id: int) -> AseLayer | None:
        return self.sprite.layers[self.layers[id]] if id in self.layers else None

    def frame(self, id: int) -> AseFrame | None:
        return self.sprite.frames[self.frames[id]] if id in self.frames else None

    def cel(self, layer_id: int, frame_id: int) -> AseCel | None:
        """For a linked cel, the first of its link."""
        frame, layer = self.frame(frame_id), self.layers.get(layer_id, -1)
        return first_of_link(self.sprite, layer, frame.cels[layer]) if frame and layer in frame.cels else None


def _empty_sprite() -> AseSprite:
    return AseSprite(Size(1, 1), frames=[AseFrame(100, AsePalette(chunks=()))])


def _follow_reordering(sprite: AseSprite, palette: tuple[Rgba, ...]) -> None:
    """If the sprite's colours are all in `palette` but some have moved, its indices are moved with them."""
    old, clear = sprite.frames[0].palette, sprite.clear_index
    colours = [(*colour[:3], 0) if index == clear else colour for index, colour in enumerate(old.colours[:256])]
    moves = {index: index for index, colour in enumerate(colours) if palette[index : index + 1] == (colour,)}
    for index, colour in enumerate(colours):
        if index not in moves:
            free = [place for place, other in enumerate(palette) if other == colour and place not in moves.values()]
            if not free:
                return
            moves[index] = free[0]
    if all(index == place for index, place in moves.items()):
        return
    table, moved = np.arange(256, dtype=np.uint8), [CLEAR] * (max(moves.values()) + 1)
    for index, place in moves.items():
        table[index], moved[place] = place, old.colours[index]
    sprite.clear_index = int(table[clear])
    new = AsePalette(tuple(moved), {moves[index]: name for index, name in old.names.items() if index in moves})
    for tileset in sprite.tilesets:
        if tileset.data:
            tileset.data = zlib.compress(table[tile_pixels(tileset, INDEXED)].tobytes())
    for frame in sprite.frames:
        frame.palette = new
        for layer, cel in frame.cels.items():
            if cel.link is None and cel.image.kind != CelKind.TILES and min(cel.image.size):
                frame.cels[layer] = replace(cel, image=packed_image(table[image_pixels(cel.image, INDEXED)]))
