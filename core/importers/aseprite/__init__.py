"""Aseprite's own files."""

from fractions import Fraction
from pathlib import Path

from core.base.errors import file_errors
from core.base.progress import Progress
from core.codecs.binary import check_readable
from core.importers.aseprite.layers import sheet_of
from core.importers.aseprite.parse import Cel, parse
from core.importers.aseprite.pixel_ratio import frame_size, ratio_notes, stretched_slices
from core.importers.imported import Imported
from core.importers.sheet_layout import SheetLayout
from core.importers.tags import steps_left_out, tagged_animations, uniquely_named, with_slices
from core.model.animation import DEFAULT_DURATION, Animation, Frame, Step


def read(path: Path, progress: Progress) -> Imported:
    with file_errors(path):
        check_readable(path)
        sprite = parse(path.read_bytes(), progress)
        steps = [
            Step(number, Fraction(milliseconds, 1000) or DEFAULT_DURATION, event=_event(cels))
            for number, (milliseconds, cels) in enumerate(zip(sprite.durations, sprite.cels, strict=True))
        ]
        animations = tagged_animations(sprite.tags, steps)
        if rest := steps_left_out(animations, steps):
            animations.append(Animation("untagged" if animations else path.stem, tuple(rest)))
        layout = SheetLayout([frame_size(sprite)] * len(steps), animations)
        plain = [Frame.standing(id, rect) for id, rect in enumerate(layout.rects)]
        frames = with_slices(plain, stretched_slices(sprite))
        sheet, notes = sheet_of(sprite, layout, progress)
    document = layout.document(sheet, uniquely_named(animations), frames).but(colour_space=sprite.colour_space)
    if sprite.depth == 4:
        document = document.but(swatches=tuple(dict.fromkeys(colour for colour in sprite.palettes[0] if colour[3])))
    if sprite.lost_links:
        notes.append("Cels that link to a missing cel were left empty, as in Aseprite.")
    return Imported(document, (*notes, *ratio_notes(sprite)), (path,))


def _event(cels: dict[int, Cel]) -> str:
    return next((cel.content.event for cel in cels.values() if cel.content.event), "")
