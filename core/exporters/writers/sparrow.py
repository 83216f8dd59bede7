"""Sparrow's XML, which Starling, Phaser and HaxeFlixel read. Each page has a file of its own."""

from html import escape

from core.exporters.frames.alignment import entries_to_align
from core.exporters.frames.frame_list import animation_names, entry_names, frames_as_played, printable
from core.exporters.job.file_names import page_path, page_paths
from core.exporters.output import Output
from core.exporters.pages.layout import Atlas, PlacedFrame
from core.model.document import Document
from core.model.export_job import ExportJob


def describe(document: Document, job: ExportJob, atlas: Atlas) -> Output:
    frame_list, images = atlas.frame_list, page_paths(job, len(atlas.pages))
    regions = atlas.aligned(entries_to_align(document, job, frames_as_played(document, job)))
    tags = zip(animation_names(frame_list), frame_list.tags, strict=True)
    animations = {n: name for name, tag in tags for n in tag.span}
    names, milliseconds = entry_names(document, frame_list, job.names), frame_list.milliseconds()
    descriptors = {}
    for number, entries in enumerate(atlas.entries_by_page()):
        lines = [
            '<?xml version="1.0" encoding="UTF-8"?>',
            f'<TextureAtlas imagePath="{escape(printable(images[number].name))}">',
            *(_element(names[n], regions[n], milliseconds[n], animations.get(n)) for n in entries),
            "</TextureAtlas>\n",
        ]
        descriptors[page_path(job.output, number)] = "\n".join(lines)
    return Output.of_text(descriptors)


def _element(name: str, region: PlacedFrame, milliseconds: int, animation: str | None) -> str:
    _, rect, drawn, whole = region
    numbers = {"x": rect.x, "y": rect.y, "width": rect.w, "height": rect.h}
    if drawn != whole:
        numbers |= {"frameX": whole.x - drawn.x, "frameY": whole.y - drawn.y}
        numbers |= {"frameWidth": whole.w, "frameHeight": whole.h}
    numbers |= {"pivotX": -whole.x, "pivotY": -whole.y, "duration": milliseconds}
    attributes = " ".join(f'{attribute}="{number}"' for attribute, number in numbers.items())
    if region.rotated:
        attributes += ' rotated="true"'
    if animation:  # for reading it back: the names alone do not always say
        attributes += f' animation="{escape(animation)}"'
    return f'  <SubTexture name="{escape(name)}" {attributes}/>'
