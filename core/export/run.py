"""From jobs to the files that they make."""

import os
import re
import unicodedata
from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import Path

from core.document import Document
from core.errors import Refusal, naming
from core.export.job import ExportJob
from core.export.options import format_of, heeded_fields, without_unheeded
from core.export.output import Output
from core.export.part_of import PartOf
from core.export.selection import chosen_animations, with_chosen_layers
from core.formats.registry import Family
from core.names import file_name, unique_names
from core.progress import Progress

NAME, ANIMATION = "{name}", "{animation}"
_PLACEHOLDER = re.compile(r"\{(name|animation)\}")


def produce(document: Document, jobs: Iterable[ExportJob], name: str, progress: Progress) -> Output:
    """The files of all the jobs, in memory. `name` stands for {name} in their paths."""
    singles = [single for job in jobs for single in expanded(document, without_unheeded(job), name)]
    files: dict[Path, bytes] = {}
    taken: set[str] = set()
    notes: list[str] = []
    for done, job in enumerate(singles):
        format = format_of(job)
        with naming(job.output) if len(singles) > 1 else nullcontext():
            chosen = document if format.family is Family.PROJECT else with_chosen_layers(document, job)
            output = format.write(chosen, job, PartOf(progress, done, len(singles)))
        for path in output.files:
            if (key := file_key(path)) in taken:
                raise Refusal(f"two files of this export would both be {path}; give them different names")
            taken.add(key)
        files |= output.files
        notes += output.notes
    return Output(files, tuple(dict.fromkeys(notes)))


def expanded(document: Document, job: ExportJob, name: str) -> list[ExportJob]:
    """Jobs with no placeholders: one, or with {animation} one for each."""
    if ANIMATION not in str(job.output):
        return [_filled(job, name, "")]
    animations = chosen_animations(document, job)
    if not animations:
        raise Refusal(f"there is no animation to put in place of {ANIMATION}")
    # Numbered among all, so that an animation's file is the same whichever others are exported.
    labels = unique_names((file_name(animation.name) for animation in document.animations), "_", ignore_case=True)
    label_of = {animation.name: label for animation, label in zip(document.animations, labels, strict=True)}
    if "animations" not in heeded_fields(job.but(animations=(animations[0].name,))):
        raise Refusal(f"this export holds the whole sheet or stage, so {ANIMATION} has no place in its name")
    return [_filled(job.but(animations=(each.name,)), name, label_of[each.name]) for each in animations]


def file_key(path: Path) -> str:
    """Equal for two paths that are one file on some system: many ignore letter case and how accents are spelt."""
    return unicodedata.normalize("NFC", os.path.realpath(path)).casefold()


def _filled(job: ExportJob, name: str, animation: str) -> ExportJob:
    words = {"name": name if name.strip(".") else "_", "animation": animation}

    def fill(text: str) -> str:
        return _PLACEHOLDER.sub(lambda match: words[match[1]] or match[0], text)

    return job.but(output=Path(fill(str(job.output))), sprite=fill(job.sprite))
