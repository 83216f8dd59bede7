"""libGDX's atlas, as version 1.9.13 and later read it. An animation is the regions of one name, by index."""

from core.base.errors import UserError
from core.base.names import unique_names
from core.exporters.frames.alignment import entries_to_align
from core.exporters.frames.frame_list import (
    FrameList,
    animation_names,
    moving_entries,
    printable,
    wanted_names,
)
from core.exporters.job.file_names import page_paths
from core.exporters.output import Output
from core.exporters.pages.layout import Atlas, PlacedFrame
from core.importers.tags import animations_by_name
from core.model.animation import DEFAULT_DURATION, Step
from core.model.document import Document
from core.model.export_job import ExportJob, Naming

_PAGE_FIELDS = "format: RGBA8888\nfilter: Nearest, Nearest\nrepeat: none\n"


def describe(document: Document, job: ExportJob, atlas: Atlas) -> Output:
    if _clean(job.output.name) != job.output.name:
        raise UserError("libGDX cannot load an image whose name has a colon or a line break, or starts with a space")
    frame_list, regions = atlas.frame_list, atlas.aligned(entries_to_align(document, job, atlas.frame_list))
    headings, milliseconds = _headings(document, job, frame_list), frame_list.milliseconds()
    images, blocks = page_paths(job, len(atlas.pages)), []
    for path, page, entries in zip(images, atlas.pages, atlas.entries_by_page(), strict=True):
        header = f"{path.name}\nsize: {page.size.w}, {page.size.h}\n{_PAGE_FIELDS}"
        blocks.append(header + "".join(headings[n] + _fields(regions[n], milliseconds[n]) for n in entries))
    return Output.of_text({job.output: "\n".join(blocks)})


def _headings(document: Document, job: ExportJob, frame_list: FrameList) -> list[str]:
    """Each entry's name, and its index if it is a part of an animation."""
    own = wanted_names(document, frame_list, Naming.NUMBER if job.names is Naming.NUMBER else Naming.OWN, _clean)
    runs = [(name, tag.span) for name, tag in zip(animation_names(frame_list, _clean), frame_list.tags, strict=True)]
    if job.names is None:
        sprites = _lone_sprites(own, runs, moving_entries(document, frame_list))
        runs = [(name, span) for name, span in runs if span.start not in sprites]
    elif job.names is not Naming.ANIMATION:
        runs = []
    headings = {entry: f"{name}\n  index: {index}\n" for name, span in runs for index, entry in enumerate(span)}
    alone = [entry for entry in range(len(own)) if entry not in headings]
    names = unique_names([*(name for name, _ in runs), *(own[entry] for entry in alone)], "-")[len(runs) :]
    headings |= {entry: f"{name}\n" for entry, name in zip(alone, names, strict=True)}
    return [headings[entry] for entry in range(len(own))]


def _lone_sprites(names: list[str], runs: list[tuple[str, range]], moving: set[int]) -> set[int]:
    """The entries that keep their own names, with no index: each is all of an animation, and reopens as that."""
    lone = {span.start: name for name, span in runs if span.start not in moving}
    unplayed = range(runs[-1][1].stop if runs else 0, len(names))
    reopened = animations_by_name((Step(entry, DEFAULT_DURATION) for entry in (*lone, *unplayed)), names, "")
    named = {each.steps[0].frame: each.name for each in reopened if len(each.steps) == 1}
    return {entry for entry, name in lone.items() if named.get(entry) == name}


def _fields(region: PlacedFrame, milliseconds: int) -> str:
    """Within a frame, libGDX measures up from the bottom."""
    drawn, whole = region.drawn, region.whole
    fields: dict[str, tuple[int | str, ...]] = {"bounds": region.upright}
    if region.rotated:
        fields["rotate"] = ("true",)
    if drawn != whole:
        fields["offsets"] = drawn.x - whole.x, whole.bottom - drawn.bottom, *whole.size
    fields |= {"pivot": (-whole.x, whole.bottom), "duration": (milliseconds,)}
    return "".join(f"  {field}: {', '.join(map(str, numbers))}\n" for field, numbers in fields.items())


def _clean(name: str) -> str:
    """A line with a colon is read as a field."""
    return printable(name).replace(":", "_")
