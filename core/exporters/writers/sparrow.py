"""Sparrow's XML, which Starling, Phaser and HaxeFlixel read. Each page has a file of its own."""

from html import escape

from core.base.progress import Progress
from core.exporters.atlas import atlas_of
from core.exporters.frames.alignment import entries_to_align, on_one_canvas, stored_at_one_size
from core.exporters.frames.frame_bitmaps import FrameBitmap
from core.exporters.frames.frame_list import animation_names, entry_names, frames_as_played, moving_entries, printable
from core.exporters.job.file_names import page_path
from core.exporters.losses import lost_parts, lost_timing
from core.exporters.output import Output
from core.exporters.pages.layout import DescriptorKind, PlacedFrame
from core.model.document import Document
from core.model.export_job import ExportJob, ExportLayout

_NAME = "Sparrow XML"


def write(document: Document, job: ExportJob, progress: Progress) -> Output:
    frame_list = frames_as_played(document, job)
    aligned, moving = entries_to_align(document, job, frame_list), moving_entries(document, frame_list)

    def steadied(sprites: list[FrameBitmap]) -> list[FrameBitmap]:
        """Phaser 3 takes the stored size for the frame's, so a sprite's origin moves whenever that size changes."""
        return stored_at_one_size(on_one_canvas(sprites, aligned), moving) if job.align else sprites

    if job.layout is ExportLayout.SHEET and job.align:  # there, trimming saves nothing and would vary the stored size
        job = job.but(trim=False)
    atlas, images = atlas_of(document, job, frame_list, DescriptorKind.ONE_A_PAGE, progress, steadied)
    frame_list, regions = atlas.frame_list, atlas.aligned(aligned)
    animations = {
        n: name for name, tag in zip(animation_names(frame_list), frame_list.tags, strict=True) for n in tag.span
    }
    names, milliseconds = entry_names(document, frame_list, job.names), frame_list.milliseconds()
    descriptors = {}
    for number, entries in enumerate(atlas.entries_by_page()):
        lines = [
            '<?xml version="1.0" encoding="UTF-8"?>',
            f'<TextureAtlas imagePath="{escape(printable(images.names[number]))}">',
            *(_element(names[n], regions[n], milliseconds[n], animations.get(n)) for n in entries),
            "</TextureAtlas>\n",
        ]
        descriptors[page_path(job.output, number)] = "\n".join(lines)
    notes = lost_timing(frame_list, _NAME, "your game must apply each one's extra 'duration', in ms")
    return images.described(
        descriptors, notes + lost_parts(document, frame_list, _NAME, ("repeat counts", "boxes", "events"))
    )


def _element(name: str, region: PlacedFrame, milliseconds: int, animation: str | None) -> str:
    _, rect, drawn, whole = region
    numbers = {"x": rect.x, "y": rect.y, "width": rect.w, "height": rect.h}
    if drawn != whole:
        numbers |= {"frameX": whole.x - drawn.x, "frameY": whole.y - drawn.y}
        numbers |= {"frameWidth": whole.w, "frameHeight": whole.h}
    numbers |= {"pivotX": -whole.x, "pivotY": -whole.y, "duration": milliseconds}
    attributes = " ".join(f'{attribute}="{number}"' for attribute, number in numbers.items())
    if animation:  # for reading it back: the names alone do not always say
        attributes += f' animation="{escape(animation)}"'
    return f'  <SubTexture name="{escape(name)}" {attributes}/>'
