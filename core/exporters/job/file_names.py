"""The names of an export's files: placeholders, suffixes, numbered pages, and clashes with its inputs."""

import os
import re
from collections.abc import Collection, Iterable
from itertools import product
from pathlib import Path

from core.base.errors import UserError
from core.base.file_lookup import file_key, folded
from core.base.names import file_name, unique_names
from core.exporters.job.options import format_of, page_format, used_options
from core.exporters.job.selection import chosen_animations, chosen_variants
from core.importers.registry import FORMATS, format_for, keeps_suffix
from core.model.document import Document
from core.model.export_job import ExportJob
from core.model.variant import PLAIN

NAME, ANIMATION, LAYER, VARIANT, SCALE = _PLACEHOLDERS = "{name}", "{animation}", "{layer}", "{variant}", "{scale}"
_Choice = tuple[str, tuple[str, ...]]  # what takes a placeholder's place, and the names that the job then chooses
_IN_BRACES = re.compile(r"\{[^{}]*\}")


def has_placeholders(path: Path) -> bool:
    return any(word in str(path) for word in _PLACEHOLDERS)


def check_placeholders(path: Path, known: Collection[str]) -> None:
    """Refuses any others, except in the name of a folder that exists."""
    for part in (path, *path.parents):
        unknown = [word for word in _IN_BRACES.findall(part.name) if word not in known]
        if unknown and not os.path.isdir(part):  # noqa: PTH112 (Path's raises for a name that is too long)
            choice = f"it may hold {', '.join(known)}" if known else "it takes no placeholders"
            raise UserError(f"{unknown[0]} stands for nothing in the name {part.name}; {choice}")


def fill_placeholders(text: str, name: str, animation: str, layer: str = "", variant: str = "") -> str:
    words = {NAME: name if name.strip(".") else "_", ANIMATION: animation, LAYER: layer, VARIANT: variant}
    return _IN_BRACES.sub(lambda match: words.get(match[0]) or match[0], text)


def without_braces(text: str) -> str:
    """The artist's own text, made so that no part of it is taken for a placeholder."""
    return text.replace("{", "(").replace("}", ")")


def check_output_name(job: ExportJob) -> None:
    """Refuses an unknown placeholder, and a suffix that promises another format."""
    check_placeholders(job.output, _PLACEHOLDERS)
    check_placeholders(Path(job.sprite), (NAME, LAYER, VARIANT, SCALE))
    format, promised = format_of(job), format_for(job.output, FORMATS)
    if promised and not (keeps_suffix(format, job.output) or job.output.suffix.lower() in format.other_suffixes):
        ending = f"end it in {' or '.join(format.suffixes)}" if format.suffixes else "name a folder"
        raise UserError(f"{job.output.name} is a name for {promised.name}, but the format is {format.name}; {ending}")


def expand_placeholders(document: Document, job: ExportJob, name: str) -> list[ExportJob]:
    """Jobs with no placeholders: one for each animation, layer, variant and scale that the name stands for."""
    check_output_name(job)
    if not job.output.name and format_of(job).suffixes:
        raise UserError(f"'{job.output}' is a folder, and this export needs a file's name")
    choices = product(_by_animation(document, job), _by_layer(document, job), _by_variant(document, job))
    jobs = []
    for (animation, animations), (layer, layers), (variant, variants) in choices:
        output, sprite = (fill_placeholders(str(t), name, animation, layer, variant) for t in (job.output, job.sprite))
        jobs.append(
            job.but(output=Path(output), sprite=sprite, animations=animations, layers=layers, variants=variants)
        )
    return [scaled for each in jobs for scaled in _by_scale(each)]


def _by_scale(job: ExportJob) -> list[ExportJob]:
    """Without {scale} in the name, copies are named hero@2x. Each keeps `more_scales`, as it is one of a set."""
    if not job.more_scales and SCALE not in str(job.output):
        return [job.but(sprite=job.sprite.replace(SCALE, f"{job.scale:g}"))]
    if "scale" not in used_options(job):
        raise UserError(f"this export cannot be scaled, so {SCALE} has no place in its name")
    scales = tuple(dict.fromkeys((job.scale, *job.more_scales)))

    def named(name: str, scale: float, suffix: str) -> str:
        if SCALE in name or scale == 1 or not name:
            return name.replace(SCALE, f"{scale:g}")
        return f"{name.removesuffix(suffix)}@{scale:g}x{suffix}"

    suffix = job.output.suffix if format_of(job).suffixes else ""
    return [
        job.but(output=Path(named(str(job.output), scale, suffix)), scale=scale, more_scales=scales).but(
            sprite=named(job.sprite, scale, Path(job.sprite).suffix)
        )
        for scale in scales
    ]


def _by_animation(document: Document, job: ExportJob) -> list[_Choice]:
    if ANIMATION not in str(job.output):
        return [("", job.animations)]
    animations = chosen_animations(document, job)
    if not animations:
        raise UserError(f"there is no animation to put in place of {ANIMATION}")
    label_of = animation_labels(document)
    if "animations" not in used_options(job.but(animations=(animations[0].name,))):
        raise UserError(f"this export holds the whole sheet or stage, so {ANIMATION} has no place in its name")
    return [(label_of[each.name], (each.name,)) for each in animations]


def _by_layer(document: Document, job: ExportJob) -> list[_Choice]:
    """The chosen layers, or else all that are in no group, hidden or not."""
    if LAYER not in str(job.output):
        return [("", job.layers)]
    sheet = document.sheet
    top = [sheet.paths[number] for number in sheet.members_of(None) if not sheet.layers[number].reference]
    if "layers" not in used_options(job) or not (job.layers or top):
        raise UserError(f"this export cannot be split by layer, so {LAYER} has no place in its name")
    label_of = _labels([*sheet.paths, *job.layers])
    return [(label_of[path], (path,)) for path in dict.fromkeys(job.layers or top)]


def _by_variant(document: Document, job: ExportJob) -> list[_Choice]:
    if VARIANT not in str(job.output):
        if len(set(job.variants)) > 1 and not job.palette_strip:
            raise UserError(f"each variant needs a file of its own; put {VARIANT} in the name, or choose one")
        return [("", job.variants)]
    if "variants" not in used_options(job) or job.palette_strip:
        raise UserError(f"this export cannot be split by variant, so {VARIANT} has no place in its name")
    label_of = _labels([PLAIN, *(variant.name for variant in document.variants)])
    names = [variant.name if variant else PLAIN for variant in chosen_variants(document, job)]
    return [(label_of[name], (name,)) for name in names]


def animation_labels(document: Document) -> dict[str, str]:
    return _labels(animation.name for animation in document.animations)


def _labels(names: Iterable[str]) -> dict[str, str]:
    """Each name, made fit for a file's name and unique among all, whichever are exported."""
    distinct = dict.fromkeys(names)
    return dict(zip(distinct, unique_names(map(file_name, distinct), "_", ignore_case=True), strict=True))


def source_paths(document: Document) -> list[Path]:
    """The files that the document was made from, which no export may replace."""
    return [path for source in document.sources for path in (*source.paths, *(file.path for file in source.files))]


def check_not_inputs(paths: Iterable[Path], inputs: Iterable[Path], subject: str = "this") -> None:
    """Refuses a path that is one of the inputs, however it is spelt."""
    by_name: dict[str, list[Path]] = {}
    for each in inputs:
        by_name.setdefault(folded(each.name), []).append(each)
    for path in paths:
        for same in filter(Path.exists, by_name.get(folded(path.name), ())):
            if file_key(same) == file_key(path):
                raise UserError(f"{subject} would replace {same.name}, which is an input; choose another name")


def first_page_path(job: ExportJob) -> Path:
    """A sheet is its own first page; an atlas's lies beside its descriptor."""
    return job.output if page_format(job) is format_of(job) else job.output.with_suffix(page_format(job).suffixes[0])


def page_path(first: Path, page: int) -> Path:
    """hero.png, hero-2.png, ..."""
    return first.with_name(f"{first.stem}-{page + 1}{first.suffix}") if page else first


def page_paths(job: ExportJob, count: int) -> list[Path]:
    return [page_path(first_page_path(job), page) for page in range(count)]


def strip_path(first_page: Path) -> Path:
    return first_page.with_name(f"{first_page.stem}-palette{first_page.suffix}")


def mask_path(page: Path) -> Path:
    return page.with_name(f"{page.stem}-mask{page.suffix}")
