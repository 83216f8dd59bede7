"""Picture files, as Pillow reads them."""

from pathlib import Path

import numpy as np
from PIL import Image, UnidentifiedImageError

from core.document import Document
from core.errors import Refusal, naming
from core.formats.imported import Imported
from core.limits import check_size
from core.pixels import Pixels
from core.progress import Progress
from core.sheet import Sheet

Image.MAX_IMAGE_PIXELS = None


def read(path: Path, progress: Progress) -> Imported:
    with naming(path):
        try:
            with Image.open(path) as image:
                check_size(*image.size)
                if image.mode == "P":
                    image.load()
                    image.apply_transparency()
                    v = image.getpalette("RGBA") or []
                    palette = tuple((v[i], v[i + 1], v[i + 2], v[i + 3]) for i in range(0, len(v), 4))
                    sheet = Sheet.of(np.asarray(image), palette)
                else:
                    sheet = Sheet.of(np.asarray(image.convert("RGBA")))
        except UnidentifiedImageError as error:
            raise Refusal("this is not a picture in any format that Spriteloom reads") from error
    return Imported(Document(sheet), inputs=(path,))


def read_rgba(path: Path) -> Pixels:
    sheet = read(path, Progress()).document.sheet
    return sheet.colours_of(sheet.layers[0].plane.read())
