"""File names to offer for an export."""

from collections.abc import Collection
from pathlib import Path

from core.export.job import ExportJob
from core.export.options import format_of
from core.export.run import ANIMATION, file_key
from core.formats.registry import WRITABLE, Family, format_for

_ENDINGS = {Family.MASK: "-mask", Family.FRAMES: "-frames", Family.PROJECT: "-copy"}
_ENDINGS_BESIDE_AN_INPUT = {Family.SHEET: "-sheet", Family.ATLAS: "-atlas"}


def suggested_output(job: ExportJob, folder: Path, name: str, inputs: Collection[Path]) -> Path:
    """One that replaces no input, nor does its atlas's image."""
    format = format_of(job)
    stem = name + _ENDINGS.get(format.family, "") + ("-stage" if job.stage_seconds else "")
    suffixes = [*format.suffixes[:1], *([".png"] if format.family is Family.ATLAS else [])] or [""]
    taken = {file_key(path) for path in inputs if path.stem.casefold() == stem.casefold()}
    if any(file_key(folder / (stem + suffix)) in taken for suffix in suffixes):
        stem += _ENDINGS_BESIDE_AN_INPUT.get(format.family, "-export")
    return folder / (stem + suffixes[0])


def suggested_sprite(mask: Path) -> str:
    stem = mask.stem.removesuffix("-mask").removesuffix("_mask")
    return f"{stem}-sprite{'.png' if mask.suffix.lower() == '.pbm' else mask.suffix}"


def with_suffix_of(job: ExportJob) -> Path:
    """The job's output, ending as its format does. Only a known suffix is replaced: hero.v2 keeps its dot."""
    suffixes, output = format_of(job).suffixes, job.output
    if output.suffix.lower() in suffixes:
        return output
    stem = output.stem if format_for(output, WRITABLE) else output.name
    return output.parent / (stem + "".join(suffixes[:1]))


def for_each_animation(output: Path, wanted: bool) -> Path:
    """With or without the placeholder that gives each animation a file."""
    if not wanted:
        return Path(str(output).replace(f"-{ANIMATION}", "").replace(ANIMATION, "animations"))
    if ANIMATION in str(output):
        return output
    suffix = output.suffix if format_for(output, WRITABLE) else ""
    return output.parent / f"{output.name.removesuffix(suffix)}-{ANIMATION}{suffix}"
