"""Sparrow's XML, which Starling, Phaser and HaxeFlixel read. Each page has a file of its own."""

from html import escape

from core.base.progress import Progress
from core.export.atlas import atlas_of, regions_without_pivots
from core.export.listing import as_played, entry_names, plain
from core.export.losses import lost_parts, lost_timing
from core.export.output import Output
from core.export.page_images import page_path
from core.export.pages import Descriptor, Region
from core.model.document import Document
from core.model.export_job import ExportJob

_NAME = "Sparrow XML"


def write(document: Document, job: ExportJob, progress: Progress) -> Output:
    atlas, images = atlas_of(document, job, as_played(document, job), Descriptor.ONE_A_PAGE, progress)
    listing, regions = atlas.listing, regions_without_pivots(document, job, atlas)
    names, milliseconds = entry_names(document, listing, job.names), listing.milliseconds()
    descriptors = {}
    for number, entries in enumerate(atlas.entries_by_page()):
        lines = [
            '<?xml version="1.0" encoding="UTF-8"?>',
            f'<TextureAtlas imagePath="{escape(plain(images.names[number]))}">',
            *(_element(names[entry], regions[entry], milliseconds[entry]) for entry in entries),
            "</TextureAtlas>\n",
        ]
        descriptors[page_path(job.output, number)] = "\n".join(lines)
    notes = lost_timing(listing, _NAME, "your game must apply each one's extra 'duration', in ms")
    return images.described(
        descriptors, notes + lost_parts(document, listing, _NAME, ("repeat counts", "boxes", "events"))
    )


def _element(name: str, region: Region, milliseconds: int) -> str:
    _, rect, drawn, whole = region
    numbers = {"x": rect.x, "y": rect.y, "width": rect.w, "height": rect.h}
    if drawn != whole:
        numbers |= {"frameX": whole.x - drawn.x, "frameY": whole.y - drawn.y}
        numbers |= {"frameWidth": whole.w, "frameHeight": whole.h}
    numbers |= {"pivotX": -whole.x, "pivotY": -whole.y, "duration": milliseconds}
    attributes = " ".join(f'{attribute}="{number}"' for attribute, number in numbers.items())
    return f'  <SubTexture name="{escape(name)}" {attributes}/>'
