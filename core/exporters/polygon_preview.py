"""A picture of a file of collision polygons: its first frames, enlarged, with their outlines."""

import json
import math

import numpy as np
from PIL import Image, ImageDraw

from core.compositor.cutout import cut_out
from core.imaging.pixels import Pixels
from core.model.document import Document

_MOST_FRAMES = 12
_WIDTH, _MARGIN = 640, 6
_OUTLINE, _CORNER = "#00e5ff", "#ffffff"


def polygon_picture(document: Document, content: bytes) -> tuple[str, Pixels]:
    """With a title that counts the whole file's polygons and vertices."""
    records = json.loads(content)["frames"]
    shown = list(zip(document.frames.values(), records[:_MOST_FRAMES], strict=False))
    columns = math.ceil(math.sqrt(len(shown)))
    widest, tallest = (max(record["size"][axis] for _, record in shown) for axis in (0, 1))
    zoom = (_WIDTH / columns - 2 * _MARGIN) / max(widest, tallest)
    zoom = math.floor(zoom) or zoom
    w, h = (math.ceil(side * zoom) + 2 * _MARGIN for side in (widest, tallest))
    image = Image.new("RGBA", (w * columns, h * -(-len(shown) // columns)))
    draw = ImageDraw.Draw(image)
    for number, (frame, record) in enumerate(shown):
        left, top = number % columns * w + _MARGIN, number // columns * h + _MARGIN
        art = Image.fromarray(cut_out(document, frame.rect, -(-max(frame.rect.size) // _WIDTH)).keyed)
        width, height = (math.ceil(side * zoom) for side in record["size"])
        image.paste(art.resize((width, height), Image.Resampling.NEAREST), (left, top))
        for ring in (ring for polygon in record["polygons"] for ring in (polygon["points"], *polygon["holes"])):
            corners = [(left + x * zoom, top + y * zoom) for x, y in ring]
            draw.polygon(corners, outline=_OUTLINE)
            draw.point(corners, _CORNER)
    polygons = [polygon for record in records for polygon in record["polygons"]]
    vertices = sum(len(ring) for polygon in polygons for ring in (polygon["points"], *polygon["holes"]))
    title = f"A frame has {len(polygons) / len(records):.3g} polygons and {vertices / len(records):.0f} vertices"
    return f"{title}, on average", np.asarray(image)
