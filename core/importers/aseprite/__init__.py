"""Aseprite's own files."""

from pathlib import Path

from core.base.errors import file_errors
from core.base.progress import Progress
from core.codecs.aseprite.decoder import decode
from core.codecs.aseprite.fields import colour_space_of
from core.codecs.aseprite.records import INDEXED, AseSprite
from core.codecs.binary import check_readable
from core.importers.aseprite.carrying import carried_of
from core.importers.aseprite.colours import swatches_of
from core.importers.aseprite.layers import sheet_of
from core.importers.aseprite.pixel_ratio import frame_size, ratio_notes, stretch_of, stretched_slices
from core.importers.aseprite.timeline import steps_of, tags_of
from core.importers.imported import Imported
from core.importers.sheet_layout import SheetLayout
from core.importers.tags import steps_left_out, tagged_animations, uniquely_named, with_slices
from core.model.animation import Animation, Frame
from core.model.document import Document


def read(path: Path, progress: Progress) -> Imported:
    with file_errors(path):
        check_readable(path)
        sprite = decode(path.read_bytes(), progress)
        document = document_of(sprite, path.stem, progress)
    notes = ratio_notes(sprite)
    if sprite.depth == INDEXED and not document.sheet.palette:
        notes.append("It was opened as RGBA, because one palette cannot show it exactly.")
    if sprite.lost_links:
        notes.append("Cels that link to a missing cel were left empty, as in Aseprite.")
    return Imported(document, tuple(notes), (path,))


def document_of(sprite: AseSprite, name: str, progress: Progress) -> Document:
    """Layers have the ids 1, 2, ... and frames 0, 1, ... in file order. `name` is for a sprite with no tags."""
    steps = steps_of(sprite)
    animations = tagged_animations(tags_of(sprite.tags), steps)
    if rest := steps_left_out(animations, steps):
        animations.append(Animation("untagged" if animations else name, tuple(rest)))
    animations = uniquely_named(animations)
    layout = SheetLayout([frame_size(sprite)] * len(steps), animations)
    plain = [Frame.standing(id, rect) for id, rect in enumerate(layout.rects)]
    frames = with_slices(plain, stretched_slices(sprite), stretch_of(sprite))
    sheet = sheet_of(sprite, layout, progress)
    return layout.document(sheet, animations, frames).but(
        colour_space=colour_space_of(sprite.profile),
        swatches=() if sheet.palette else swatches_of(sprite),
        carried=carried_of(sprite, animations[-1].name if rest else "", sheet.palette is not None),
    )
