"""What to offer for an export: its file's name, and its animations."""

from collections.abc import Collection
from pathlib import Path

from core.base.file_lookup import file_key
from core.base.names import file_name
from core.exporters.job.file_names import ANIMATION, animation_labels, without_braces
from core.exporters.job.options import format_of, page_format
from core.importers.registry import DEFAULTS, WRITABLE, Family, Holds, format_for, keeps_suffix
from core.model.animation import Animation
from core.model.document import Document
from core.model.export_job import ExportJob

_ENDINGS = {Family.MASK: "-mask", Family.FRAMES: "-frames", Family.PROJECT: "-copy"}
_ENDINGS_BESIDE_AN_INPUT = {Family.SHEET: "-sheet", Family.ATLAS: "-atlas"}


def suggested_job(document: Document, current: Animation | None, new: ExportJob, any_saved: bool) -> ExportJob:
    """The latest saved job like `new`, or of any kind; else `new`. A clip of another animation lends its settings."""
    known = runnable_jobs(document)[::-1]
    latest = next((job for job in known if any_saved or _kind(job) == _kind(new)), None)
    if latest and not (is_one_clip(latest) and len(latest.animations) == 1):
        return latest
    fresh = with_suggested_animations(latest.but(output=Path()) if latest else new, document, current)
    same = _kind(fresh), fresh.format, fresh.animations
    return next((job for job in known if (_kind(job), job.format, job.animations) == same), fresh)


def runnable_jobs(document: Document) -> list[ExportJob]:
    """Its saved jobs, but for any in a format of some later version."""
    return [job for job in document.jobs if any(job.format == format.name for format in WRITABLE)]


def is_one_clip(job: ExportJob) -> bool:
    """Whether its animations would run together in one moving picture."""
    format = format_of(job)
    joins = format.family is Family.ANIMATION and Holds.ANIMATIONS not in format.holds
    return joins and not job.stage_seconds and ANIMATION not in str(job.output)


def with_suggested_animations(job: ExportJob, document: Document, current: Animation | None) -> ExportJob:
    """A GIF is of the animation that the artist is looking at, and an atlas of them all."""
    if is_one_clip(job) and len(document.animations) > 1 and current and current.steps:
        return job.but(animations=(current.name,))
    return job.but(animations=())


def suggested_name(job: ExportJob, document: Document, name: str) -> str:
    """Chosen layers, a variant and a clip's one animation go into the name, so that it replaces no other export."""
    if job.layers:
        more = f"-and-{len(job.layers) - 1}" if len(job.layers) > 2 else ""
        name += "".join(f"-{file_name(path.replace('/', '-'))}" for path in job.layers[: 1 if more else 2]) + more
    if len(job.variants) == 1 and not job.palette_strip:
        name += f"-{file_name(job.variants[0])}"
    alone = is_one_clip(job) and len(job.animations) == 1
    return f"{name}-{label}" if alone and (label := animation_labels(document).get(job.animations[0])) else name


def suggested_output(job: ExportJob, folder: Path, name: str, inputs: Collection[Path]) -> Path:
    """A path at which neither the output nor its atlas's image replaces an input."""
    format = format_of(job)
    stem = without_braces(name) + _ENDINGS.get(format.family, "") + ("-stage" if job.stage_seconds else "")
    suffixes = [*format.suffixes[:1], *(page_format(job).suffixes if format.family is Family.ATLAS else [])] or [""]
    if job.template and "template" in format.options:  # sprites.lua.j2 writes Lua
        suffixes[0] = Path(job.template.stem).suffix or ".txt"
    if format is DEFAULTS[Family.MASK]:  # whatever reads the sheet must read its mask
        sheets = {path.suffix.lower() for path in inputs if format_for(path, WRITABLE) is not format}
        suffixes = [suffix for suffix in format.suffixes[1:] if suffix in sheets] or suffixes
    taken = {file_key(path) for path in inputs if path.stem.casefold() == stem.casefold()}
    if any(file_key(folder / (stem + suffix)) in taken for suffix in suffixes):
        stem += _ENDINGS_BESIDE_AN_INPUT.get(format.family, "-export")
    return folder / (stem + suffixes[0])


def suggested_sprite(mask: Path) -> str:
    stem = mask.stem.removesuffix("-mask").removesuffix("_mask")
    one_bit = format_for(mask, WRITABLE) is DEFAULTS[Family.MASK]
    return f"{stem}-sprite{DEFAULTS[Family.SHEET].suffixes[0] if one_bit else mask.suffix}"


def with_suffix_of(job: ExportJob) -> Path:
    """The job's output, ending as its format does. Only a known suffix is replaced: hero.v2 keeps its dot."""
    suffixes, output = format_of(job).suffixes, job.output
    if keeps_suffix(format_of(job), output):
        return output
    stem = output.stem if format_for(output, WRITABLE) else output.name
    return output.parent / (stem + "".join(suffixes[:1]))


def for_each(placeholder: str, output: Path, wanted: bool) -> Path:
    """The path with or without a placeholder, such as the one that gives each animation a file."""
    if not wanted:
        return Path(str(output).replace(f"-{placeholder}", "").replace(placeholder, f"{placeholder[1:-1]}s"))
    if placeholder in str(output):
        return output
    suffix = output.suffix if format_for(output, WRITABLE) else ""
    return output.parent / f"{output.name.removesuffix(suffix)}-{placeholder}{suffix}"


def _kind(job: ExportJob) -> tuple[Family | str, bool]:
    """A mask's picture, its polygons and its packed bits do not stand in for one another."""
    family = format_of(job).family
    return job.format if family is Family.MASK else family, bool(job.stage_seconds)
