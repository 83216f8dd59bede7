"""Which of a job's fields each format heeds, and what it makes of those that are left to it."""

from core.base.errors import UserError
from core.importers.registry import WRITABLE, Family, Format
from core.model.document import Document
from core.model.export_job import Arrangement, Depth, ExportJob, ExportLayout

_ALWAYS = {"output", "format", "on_save"}
_PICTURE = {"layers", "scale"}
_PAGES = {"animations", "layout", "trim", "padding", "extrude", "power_of_two", "max_size"}
_IMAGES = {"depth", "key_colour", "with_mask"}
_MASK = {"convention", "threshold", "grow"}
_FIELDS: dict[Family, set[str]] = {
    Family.PROJECT: set(),
    Family.ANIMATION: _PICTURE | {"animations", "trim", "stage_seconds", "mode", "background"},
    Family.FRAMES: _PICTURE | {"animations", "trim"},
    Family.SHEET: _PICTURE | _PAGES | _IMAGES,
    Family.ATLAS: _PICTURE | _PAGES | _IMAGES | {"merge", "names", "align"},
    Family.MASK: _PICTURE | _MASK | {"soft", "arrangement", "sprite"},
    Family.CODE: _PICTURE | _MASK | {"animations", "trim", "depth"},
}


def format_of(job: ExportJob) -> Format:
    for format in WRITABLE:
        if format.name == job.format:
            return format
    raise UserError(f"this version of Spriteloom cannot export '{job.format}'")


def used_options(job: ExportJob) -> set[str]:
    """The fields that make a difference to this job, as its other fields stand."""
    family = format_of(job).family
    fields = _FIELDS[family] | _ALWAYS
    if job.stage_seconds and family is Family.ANIMATION:
        fields -= {"animations", "trim", "mode"}
    if job.layout is ExportLayout.SHEET and "layout" in fields:
        fields -= {"padding", "extrude", "max_size", "merge"}
        fields -= {"animations", "trim"} if family is Family.SHEET else set()
    if job.with_mask and "with_mask" in fields:
        fields |= _MASK | {"soft"}
    if job.soft and "soft" in fields:
        fields.remove("threshold")
    if prepares_sprite(job) or (job.format != "bmp" and job.depth in (None, Depth.RGBA)):
        fields.discard("key_colour")
    if job.arrangement is Arrangement.SIDE_BY_SIDE:
        fields.discard("sprite")
    if job.format.startswith("json"):
        fields.remove("align")
    if job.format == "godot":
        fields.remove("names")
    return fields


def without_unused_options(job: ExportJob) -> ExportJob:
    """With the fields that make no difference to it back at their defaults."""
    return ExportJob(**{field: getattr(job, field) for field in used_options(job)})


def depths_of(job: ExportJob) -> tuple[Depth, ...]:
    """Those that the format has, the most faithful first."""
    if format_of(job).family is Family.CODE:
        return Depth.RGBA, Depth.RGB565, Depth.INDEXED
    return (Depth.RGB, Depth.INDEXED) if job.format == "bmp" else (Depth.RGBA, Depth.RGB, Depth.INDEXED)


def depths_to_try(document: Document, job: ExportJob) -> tuple[Depth, ...]:
    """Left to itself, indexed art stays indexed if it can; but engines expect an atlas in RGBA."""
    depths = depths_of(job)
    if job.depth is None:
        stays_indexed = document.sheet.palette is not None and format_of(job).family is not Family.ATLAS
        return (Depth.INDEXED, depths[0]) if stays_indexed else depths[:1]
    if job.depth not in depths:
        raise UserError(f"{format_of(job).label} has no {job.depth} pixels; choose from {', '.join(depths)}")
    return (job.depth,)


def prepares_sprite(job: ExportJob) -> bool:
    """Whether a sheet's mask is one to blit it with, so that its ground is black or white and not a key."""
    return job.with_mask and not job.soft and not job.grow


def layout_of(job: ExportJob) -> ExportLayout:
    """A plain sheet stays as it is, unless the job asks for something that needs its frames moved."""
    if job.layout:
        return job.layout
    if format_of(job).family is not Family.SHEET:
        return ExportLayout.PACKED
    return (
        ExportLayout.ROWS
        if job.animations or job.trim or job.padding or job.extrude or job.max_size
        else ExportLayout.SHEET
    )


def merges_duplicates(job: ExportJob) -> bool:
    """In a strip or a grid a frame is known by its place, so by default only a packed page merges."""
    return layout_of(job) is ExportLayout.PACKED if job.merge is None else job.merge
