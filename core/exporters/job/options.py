"""Which of a job's options its format uses, and the defaults for those that the job leaves unset."""

from pathlib import Path
from typing import Any

from core.base.errors import UserError
from core.importers.registry import DEFAULTS, MASK_OPTIONS, POLYGON_OPTIONS, WRITABLE, Family, Format, Holds
from core.model.document import Document
from core.model.export_job import Arrangement, Depth, ExportJob, ExportLayout, PictureBits


def format_of(job: ExportJob) -> Format:
    for format in WRITABLE:
        if format.name == job.format:
            return format
    raise UserError(f"this version of Spriteloom cannot export '{job.format}'")


def new_job(output: Path, format: str, **settings: Any) -> ExportJob:
    """A job with these settings, and its format's defaults for the rest."""
    job = ExportJob(output, format, **settings)
    return job.but(**{field: value for field, value in format_of(job).defaults.items() if field not in settings})


def in_format(job: ExportJob, format: str) -> ExportJob:
    """The job in another format. Settings that were at the old format's defaults go to the new one's."""
    old, new = new_job(job.output, job.format), new_job(job.output, format)
    fields = {*format_of(old).defaults, *format_of(new).defaults}
    unchanged = {field: getattr(new, field) for field in fields if getattr(job, field) == getattr(old, field)}
    return job.but(format=format, **unchanged)


def used_options(job: ExportJob) -> set[str]:
    """The fields that make a difference to this job, as its other fields stand."""
    format = format_of(job)
    fields = {"output", "format", "on_save", *format.options}
    if job.stage_seconds and "stage_seconds" in fields:
        fields -= {"animations", "trim", "mode"}
    if job.layout is ExportLayout.SHEET and "layout" in fields:
        fields -= {"padding", "extrude", "max_size", "merge"}
        fields -= {"animations", "trim"} if format.family is Family.SHEET else set()
    if job.scale != 1 or job.more_scales:
        fields.discard("enlarge_to")
    if layout_of(job) is not ExportLayout.PACKED:
        fields.discard("rotate")
    if "palette_strip" in fields and Holds.SOFT_ALPHA not in page_format(job).holds:
        fields.remove("palette_strip")
    if job.palette_strip and "palette_strip" in fields:
        fields -= {"depth", "key_colour", "with_mask", "colours"}
    if format.family is not Family.ANIMATION and not (job.colours and "colours" in fields):  # a GIF always has a limit
        fields.discard("dither")
    if job.with_mask and "with_mask" in fields:
        fields |= {*MASK_OPTIONS, "soft"}
    if job.soft and "soft" in fields:
        fields.remove("threshold")
    if job.target and "target" in fields:
        fields -= {"packing", "bit_order", "convention"}
    if job.polygons and "polygons" in fields:
        fields |= {*POLYGON_OPTIONS}
    if prepares_sprite(job) or (Holds.SOFT_ALPHA in format.holds and job.depth in (None, Depth.RGBA)):
        fields.discard("key_colour")
    if job.arrangement is Arrangement.SIDE_BY_SIDE:
        fields.discard("sprite")
    if Holds.PIVOTS in format.holds:
        fields.discard("align")
    return fields


def without_unused_options(job: ExportJob) -> ExportJob:
    """The job, with the fields that make no difference to it back at their defaults."""
    return ExportJob(**{field: getattr(job, field) for field in used_options(job)})


def depths_to_try(document: Document, job: ExportJob) -> tuple[Depth, ...]:
    """The job's depth. By default indexed art stays indexed if it can, except in an atlas and where it is no choice."""
    depths = format_of(job).depths
    if job.depth is None:
        stays_indexed = document.sheet.palette is not None and format_of(job).family is not Family.ATLAS
        stays_indexed &= Depth.INDEXED in depths
        return (Depth.INDEXED, depths[0]) if stays_indexed else depths[:1]
    if job.depth not in depths:
        raise UserError(f"{format_of(job).label} has no {job.depth} pixels; choose from {', '.join(depths)}")
    return (job.depth,)


def is_compact(job: ExportJob) -> bool:
    """Whether its RGBA pictures may be stored in fewer bits, where that changes no pixel."""
    format = format_of(job)
    return job.depth is None and not format.repacked and format.family is not Family.CODE


def prepares_sprite(job: ExportJob) -> bool:
    """Whether a sheet's mask is one to blit it with, so that its ground is black or white and not a key."""
    return job.with_mask and not job.soft and not job.grow


def picture_bits_of(job: ExportJob) -> PictureBits:
    return job.picture or (PictureBits.INTERLEAVED if job.target else PictureBits.NONE)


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


def page_format(job: ExportJob) -> Format:
    """The format of the pictures of a sheet or an atlas."""
    return format_of(job) if format_of(job).family is Family.SHEET else DEFAULTS[Family.SHEET]


def merges_duplicates(job: ExportJob) -> bool:
    """In a strip or a grid a frame is known by its place, so by default only a packed page merges."""
    return layout_of(job) is ExportLayout.PACKED if job.merge is None else job.merge
