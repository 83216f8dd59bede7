"""Aseprite's JSON, as a hash or an array. Each page has a file of its own."""

from core.exporters.frames.frame_list import animation_names, entry_names
from core.exporters.job.file_names import page_path
from core.exporters.output import Output
from core.exporters.pages.layout import Atlas
from core.exporters.writers.json_records import Json, frame_records, frames_by_name, json_files, meta_record
from core.model.document import Document
from core.model.export_job import ExportJob, Naming


def describe(document: Document, job: ExportJob, atlas: Atlas) -> Output:
    frame_list, pages = atlas.frame_list, atlas.entries_by_page()
    unnamed = not any(document.frames[step.frame].name for step in frame_list.entries)
    # Phaser's Aseprite loader finds a tag's frames only if they are named by their numbers.
    naming = job.names or (Naming.NUMBER if unnamed and len(pages) == 1 else Naming.OWN)
    all_names, all_records = entry_names(document, frame_list, naming), frame_records(document, job, atlas)
    trees = {}
    for number, entries in enumerate(pages):
        names = [str(n) if naming is Naming.NUMBER else all_names[entry] for n, entry in enumerate(entries)]
        records = [all_records[entry] for entry in entries]
        tree: Json
        if job.format == "json-array":
            tree = {"frames": [{"filename": name} | record for name, record in zip(names, records, strict=True)]}
        else:
            animations = _animations(atlas, dict(zip(entries, names, strict=True)))
            tree = {"frames": frames_by_name(names, records), "animations": animations}
        trees[page_path(job.output, number)] = tree | {"meta": meta_record(document, job, atlas, entries, number)}
    return json_files(trees)


def _animations(atlas: Atlas, names: dict[int, str]) -> dict[str, list[str]]:
    """For PixiJS: the names of each animation's frames on this page, in the order in which one cycle shows them."""
    listed = ([names[entry] for entry in tag.cycle() if entry in names] for tag in atlas.frame_list.tags)
    return {name: run for name, run in zip(animation_names(atlas.frame_list), listed, strict=True) if run}
