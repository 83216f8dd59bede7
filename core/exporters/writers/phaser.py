"""One JSON file that Phaser loads as a multiatlas, as animations, and with `createFromAseprite`."""

from core.base.names import unique_names
from core.exporters.frames.frame_list import animation_names, carried_milliseconds, printable, wanted_names
from core.exporters.output import Output
from core.exporters.pages.layout import Atlas
from core.exporters.writers.json_records import Json, frame_records, json_files, meta_record, page_record
from core.model.document import Document
from core.model.export_job import ExportJob

_DRAWN_FROM = "frame", "rotated", "trimmed", "spriteSourceSize", "sourceSize", "pivot"


def describe(document: Document, job: ExportJob, atlas: Atlas) -> Output:
    """`createFromAseprite` looks frames up by number, so each step that is played is listed again under one."""
    frame_list, key = atlas.frame_list, printable(job.output.stem)
    wanted = wanted_names(document, frame_list, job.names)
    names = unique_names((f"frame_{name}" if name.isdecimal() else name for name in wanted), "-")
    records = frame_records(document, job, atlas)
    pages = [[{"filename": names[entry]} | records[entry] for entry in page] for page in atlas.entries_by_page()]
    numbered: dict[str, Json] = {}
    tags, anims = [], []
    for name, tag in zip(animation_names(frame_list), frame_list.tags, strict=True):
        entries, plays = tag.written_out()
        lengths = carried_milliseconds(frame_list.entries[entry].duration for entry in entries)
        first, frames = len(numbered), []
        for entry, milliseconds in zip(entries, lengths, strict=True):
            number, place = str(len(numbered)), {field: records[entry][field] for field in _DRAWN_FROM}
            event = {"event": records[entry]["event"]} if "event" in records[entry] else {}
            pages[atlas.regions[entry].page].append({"filename": number, "aliasOf": names[entry]} | place | event)
            numbered[number] = {"duration": milliseconds}
            frames.append({"key": key, "frame": names[entry], "duration": milliseconds})
        tags.append({"name": name, "from": first, "to": len(numbered) - 1, "direction": "forward"})
        # All of a game's animations share one list of keys, and most characters have an "idle".
        anims.append({"key": f"{key}/{name}", "frames": frames, "duration": sum(lengths), "repeat": plays - 1})
    meta = meta_record(document, job, atlas, list(range(len(records))), None)
    tree = {
        "textures": [page_record(job, atlas, number) | {"frames": page} for number, page in enumerate(pages)],
        "anims": anims,
        "frames": numbered,
        "meta": meta | {"frameTags": tags, "storedTags": meta["frameTags"]},
    }
    return json_files({job.output: tree})
