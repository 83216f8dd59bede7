"""The one rule for what an export may replace or remove.

It replaces a file that the user named, or one that it wrote itself and that nobody has changed since. Any other file
in its way is a conflict, which the user must settle. A format's `on_edit` adapts this for files that are edited in
an engine.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from core.base.errors import file_errors
from core.base.file_lookup import Spellings, folded
from core.base.files import digest_of, write_files
from core.base.names import valid_text
from core.base.progress import Progress
from core.base.wording import list_text
from core.exporters.disk.earlier_exports import earlier_export_files, is_plain_mask
from core.exporters.disk.records import (
    ExportRecord,
    Maker,
    encode_record,
    folder_of_export,
    read_record,
    record_path,
    relative_name,
)
from core.exporters.job.file_names import check_not_inputs, has_placeholders
from core.exporters.job.options import format_of
from core.exporters.output import FileSet, Output
from core.importers.registry import OnEdit
from core.model.export_job import ExportJob


class Conflict(NamedTuple):
    path: Path  # as it is spelt on disk
    edited: bool  # this export wrote it, and it has been changed since


@dataclass
class WritePlan:
    """All that writing an export would do."""

    files: dict[Path, bytes]
    inputs: Collection[Path]
    records: dict[Path, bytes] = field(default_factory=dict)
    removed: list[Path] = field(default_factory=list)
    conflicts: list[Conflict] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def write(self, progress: Progress) -> None:
        """Stores the files. Conflicting ones are replaced too, so settle those first."""
        files = progress.through((self.records | self.files).items())
        write_files(files, self.inputs, self.removed)


def plan_writing(
    output: Output,
    maker: Maker,
    inputs: Collection[Path],
    named: ExportJob | None = None,
    spellings: Spellings | None = None,
) -> WritePlan:
    """Checks what would be replaced. `named` is a job that the user typed, whose output may be replaced unasked."""
    plan, spellings = WritePlan(dict(output.files), inputs), spellings or Spellings()
    check_not_inputs(output.files, inputs)
    for file_set in output.sets:
        with file_errors(file_set.job.output):
            _SetPlanner(file_set, maker, named, spellings).add_to(plan)
    plan.removed = list(dict.fromkeys(path for path in plan.removed if path not in plan.files))
    return plan


def describe_conflicts(conflicts: Collection[Conflict], full_paths: bool = False) -> str:
    """Such as "a.png was not written by this export"."""
    clauses = []
    for edited, verbs, rest in (
        (False, ("was", "were"), "not written by this export"),
        (True, ("has", "have"), "been changed since this export last ran"),
    ):
        if names := [str(each.path) if full_paths else each.path.name for each in conflicts if each.edited == edited]:
            clauses.append(f"{list_text(names)} {verbs[len(names) > 1]} {rest}")
    return ", and ".join(clauses)


class _SetPlanner:
    """Compares one output's files with what is on disk, and with the record of the previous export there."""

    def __init__(self, file_set: FileSet, maker: Maker, named: ExportJob | None, spellings: Spellings) -> None:
        self._set, self._spellings = file_set, spellings
        self._on_edit = dict(format_of(file_set.job).on_edit)
        self._folder, self._record_path = folder_of_export(file_set.job), record_path(file_set.job)
        self._new = ExportRecord(self._name_of(maker), self._name_of(file_set.pattern), {})
        typed = [named.output, *([named.output.parent / named.sprite] if named.sprite else [])] if named else []
        self._named = {path for path in typed if not has_placeholders(path)}
        self._old = read_record(spellings.existing(self._record_path) or self._record_path)
        old, new = self._old, self._new
        same_job = old and (folded(old.maker), folded(old.pattern)) == (folded(new.maker), folded(new.pattern))
        # Whoever names the output takes over the export that is there, with all its files.
        self._recorded = old.files if old and (same_job or file_set.job.output in self._named) else {}
        self._digests = {folded(name): digests for name, digests in self._recorded.items()}

    def add_to(self, plan: WritePlan) -> None:
        for path in self._set.paths:
            self._new.files[self._name_of(path)] = self._add_file(path, plan)
        self._add_stale_files(plan)
        if self._old or not self._named.issuperset(self._set.paths):
            plan.records[self._record_path] = encode_record(self._new)

    def _add_file(self, path: Path, plan: WritePlan) -> list[str]:
        """Returns the digests to record for it."""
        new, existing = digest_of(plan.files[path]), self._spellings.existing(path)
        if existing is None or not existing.is_file():  # writing refuses a folder
            return [new]
        on_edit = self._on_edit.get(path.suffix.lower())
        if existing != path:
            plan.removed.append(existing)
        elif path in self._named and not self._old and not on_edit:
            return [new]
        old, known = digest_of(existing.read_bytes()), self._digests.get(folded(self._name_of(path)), [])
        if old in known:
            return known if known[0] == new else list(dict.fromkeys([new, old]))
        if old == new or (on_edit is OnEdit.MERGE and existing == path):
            return [new]
        if on_edit is OnEdit.KEEP and existing == path:
            del plan.files[path]
            if new not in known:
                plan.notes.append(f"{path.name} has been edited, so it was kept; delete it to get a new one.")
            return [new]
        if on_edit or (existing not in self._named and not self._is_from_earlier_export(existing)):
            plan.conflicts.append(Conflict(self._spellings.as_listed(existing) or existing, edited=bool(known)))
        return [new]

    def _add_stale_files(self, plan: WritePlan) -> None:
        """Pages, masks and frames that the export no longer has."""
        current, edited = {folded(name) for name in self._new.files}, []
        for path in self._previous_files():
            if folded(path.name) in current or not path.is_file() or path.is_symlink():
                continue
            digests = self._digests.get(folded(path.name))
            if digests and digest_of(path.read_bytes()) not in digests:
                edited.append(Conflict(path, edited=True))
            elif not any(each.exists() and path.samefile(each) for each in plan.inputs):
                plan.removed += [path, *self._settings_files(path)]
        if edited:
            plan.notes.append(f"{describe_conflicts(edited)}: no longer needed, but not removed.")

    def _settings_files(self, path: Path) -> Iterator[Path]:
        """The files beside this one that hold an engine's settings for it."""
        for suffix, on_edit in self._on_edit.items():
            beside = path.with_name(path.name + suffix)
            if on_edit is OnEdit.MERGE and beside.is_file() and not beside.is_symlink():
                yield beside

    def _previous_files(self) -> Iterator[Path]:
        """The last export's pages, masks and frames. A sprite that the user named is theirs to remove."""
        output = self._set.job.output
        stem = "" if self._folder == output else re.escape(folded(valid_text(output.stem)))
        chosen = re.compile(rf"{stem}([-_]?\d+|(-\d+)?-mask)\.\w+|{format_of(self._set.job).parts or '(?!)'}")
        yield from (self._folder / name for name in self._recorded if chosen.fullmatch(folded(name)))
        yield from self._earlier_files

    @cached_property
    def _earlier_files(self) -> list[Path]:
        return [] if self._old else earlier_export_files(self._set.job, self._spellings)

    def _is_from_earlier_export(self, path: Path) -> bool:
        return path in self._earlier_files or (
            not self._old and is_plain_mask(path, [*self._earlier_files, *self._named])
        )

    def _name_of(self, path: Maker) -> str:
        return relative_name(path, self._folder)
