"""Stores the files of a build's targets. It runs in the build file's folder."""

import time
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from core.base.errors import UserError
from core.base.file_lookup import Spellings, file_key
from core.base.files import digest_of, stamp_of
from core.base.names import valid_text
from core.base.progress import Progress
from core.builds.lock import ABSENT, Built, Digests, lock_name, lock_path
from core.builds.matching import files_under
from core.builds.targets import Build, BuildTarget, program_version
from core.exporters.disk.allowed_folders import folders_of
from core.exporters.disk.write_plan import Conflict, describe_conflicts, plan_writing
from core.exporters.job.options import format_of
from core.exporters.output import Output
from core.importers.registry import OnEdit
from core.model.export_job import ExportJob


@dataclass
class Store:
    build: Build
    digests: Digests
    not_allowed: Callable[[set[Path]], Collection[Path]]  # those of some folders that it may not write in
    replace_any: bool
    _started: int = field(default_factory=time.time_ns)
    _spellings: Spellings = field(default_factory=Spellings)
    _inputs: dict[str, Path] = field(default_factory=dict)  # by file key
    _writers: dict[str, BuildTarget] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.protect([self.build.path, lock_path(self.build.path)])

    def protect(self, inputs: Iterable[Path]) -> None:
        """No target will replace or remove these."""
        self._inputs |= {file_key(path): path for path in inputs}

    def claim(self, target: BuildTarget, files: Iterable[Path]) -> None:
        """Refuses files that another target has."""
        keys = {file_key(path): path for path in files}
        for key, path in keys.items():
            if other := self._writers.get(key):
                raise UserError(f"{path} is also written from {other.sources[0]}, at line {other.table.line}")
        self._writers |= dict.fromkeys(keys, target)

    def differing(self, files: dict[Path, bytes]) -> dict[Path, bytes]:
        return {path: content for path, content in files.items() if self.digests.of(path) != digest_of(content)}

    def write(self, target: BuildTarget, job: ExportJob, output: Output) -> tuple[list[Path], list[str]]:
        """Writes the files that differ from those on disk. Returns them, and notes."""
        self._check_allowed(output.files)
        built = self.build.lock.get(target.id)
        before = built.outputs if built else {}
        unedited = {name for name, digest in before.items() if self.digests.of(name) == digest}
        # Naming the output takes over the export that is there, whichever input was its first.
        named = job.but(sprite="") if lock_name(job.output) in unedited else None
        inputs = [self._inputs[key] for key in map(file_key, output.files) if key in self._inputs]
        plan = plan_writing(output, target.sources[0], [*target.sources, *inputs], named, self._spellings)
        self._check_allowed([*plan.records, *plan.removed])
        conflicts = [
            Conflict(path, edited or lock_name(path) in before)
            for path, edited in plan.conflicts
            if lock_name(path) not in unedited
        ]
        if conflicts and not self.replace_any:
            raise UserError(f"{describe_conflicts(conflicts, full_paths=True)}; move it away, or give --replace")
        plan.files, plan.records = self.differing(plan.files), self.differing(plan.records)
        plan.removed = [path for path in plan.removed if file_key(path) not in self._inputs]
        plan.write(Progress())
        return list(plan.files), plan.notes

    def record(self, target: BuildTarget, inputs: Iterable[Path], output: Output) -> Built:
        """For the lock file. An input that was saved during the build gets no digest, so the target stays stale."""
        names = {lock_name(path): path for path in inputs}
        folders = [f"{name}/" for name, path in names.items() if path.is_dir()]
        covered = {lock_name(file) for folder in folders for file in files_under(Path(folder))}
        digests = {
            name: ABSENT if self._saved_meanwhile(path) else self.digests.of(name)
            for name, path in names.items()
            if name not in covered
        }
        kept = {end for each in output.sets for end, rule in format_of(each.job).on_edit if rule is OnEdit.KEEP}
        outputs = {  # an edit that the export keeps does not leave it stale
            lock_name(path): self.digests.of(path) if path.suffix in kept else digest_of(content)
            for path, content in output.files.items()
        }
        sources = list(map(lock_name, target.sources))
        return Built(valid_text(target.table.to), program_version(), target.options_digest, sources, digests, outputs)

    def _saved_meanwhile(self, path: Path) -> bool:
        stamps = map(stamp_of, [path, *files_under(path)])
        return any(stamp and self._started <= stamp[0] <= time.time_ns() for stamp in stamps)

    def _check_allowed(self, files: Iterable[Path]) -> None:
        if outside := self.not_allowed(folders_of(files)):
            listed = ", ".join(map(str, sorted(outside)))
            raise UserError(
                f"it would write in {listed}, which is hidden or outside the build file's folder; "
                "to allow that, give --allow-outside"
            )
