"""Sparrow's XML, which Starling, Phaser and HaxeFlixel read. Each page has a file of its own."""

from html import escape

from core.base.progress import Progress
from core.exporters.atlas import atlas_of
from core.exporters.canvases import entries_to_align, on_one_canvas, stored_at_one_size
from core.exporters.frame_art import FrameArt
from core.exporters.listing import animation_names, as_played, entry_names, moving_entries, plain
from core.exporters.losses import lost_parts, lost_timing
from core.exporters.output import Output
from core.exporters.page_images import page_path
from core.exporters.pages import DescriptorKind, PlacedFrame
from core.model.document import Document
from core.model.export_job import ExportJob, ExportLayout

_NAME = "Sparrow XML"


def write(document: Document, job: ExportJob, progress: Progress) -> Output:
    listing = as_played(document, job)
    aligned, moving = entries_to_align(document, job, listing), moving_entries(document, listing)

    def steadied(pieces: list[FrameArt]) -> list[FrameArt]:
        """Phaser 3 takes the stored size for the frame's, so a sprite's origin moves whenever that size changes."""
        return stored_at_one_size(on_one_canvas(pieces, aligned), moving) if job.align else pieces

    if job.layout is ExportLayout.SHEET and job.align:  # there, trimming saves nothing and would vary the stored size
        job = job.but(trim=False)
    atlas, images = atlas_of(document, job, listing, DescriptorKind.ONE_A_PAGE, progress, steadied)
    listing, regions = atlas.listing, atlas.aligned(aligned)
    animations = {n: name for name, tag in zip(animation_names(listing), listing.tags, strict=True) for n in tag.span}
    names, milliseconds = entry_names(document, listing, job.names), listing.milliseconds()
    descriptors = {}
    for number, entries in enumerate(atlas.entries_by_page()):
        lines = [
            '<?xml version="1.0" encoding="UTF-8"?>',
            f'<TextureAtlas imagePath="{escape(plain(images.names[number]))}">',
            *(_element(names[n], regions[n], milliseconds[n], animations.get(n)) for n in entries),
            "</TextureAtlas>\n",
        ]
        descriptors[page_path(job.output, number)] = "\n".join(lines)
    notes = lost_timing(listing, _NAME, "your game must apply each one's extra 'duration', in ms")
    return images.described(
        descriptors, notes + lost_parts(document, listing, _NAME, ("repeat counts", "boxes", "events"))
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
