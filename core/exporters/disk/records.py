"""The record of what an export wrote, kept in a hidden file beside its files so that it moves with them."""

import os
from collections.abc import Mapping
from pathlib import Path

import msgspec

from core.base.errors import FileError
from core.base.file_lookup import folded
from core.base.files import digest_of, write_files
from core.base.names import valid_text
from core.exporters.job.options import format_of
from core.importers.registry import Family
from core.model.export_job import ExportJob

_LONGEST_NAME_BYTES = 200

Maker = Path | str  # the project or picture that is exported; or, for a document that has no file, a unique word


class ExportRecord(msgspec.Struct, frozen=True):
    """Its paths are relative to the folder of the export."""

    maker: str
    pattern: str  # the output, with any placeholders
    # The digest of each file. That of the version before follows, in case the export was killed half way.
    files: dict[str, list[str]]


def folder_of_export(job: ExportJob) -> Path:
    return job.output if format_of(job).family is Family.FRAMES else job.output.parent


def record_path(job: ExportJob) -> Path:
    """Where the record of the export at this job's output is, or will be."""
    folder = folder_of_export(job)
    name = "frames" if folder == job.output else folded(valid_text(job.output.name))
    if len(name.encode()) > _LONGEST_NAME_BYTES:
        name = digest_of(name.encode())
    path = folder / f".{name}.spriteloom"
    if path.is_symlink():  # writing follows links, and nobody chose where this one leads
        raise FileError(path, "Spriteloom keeps its record of this export here, so it must not be a link")
    return path


def read_record(path: Path) -> ExportRecord | None:
    try:
        return msgspec.json.decode(path.read_bytes(), type=ExportRecord) if path.is_file() else None
    except (OSError, ValueError, msgspec.MsgspecError):  # damaged, as by a merge: the artist is asked instead
        return None


def encode_record(record: ExportRecord) -> bytes:
    return msgspec.json.format(msgspec.json.encode(record), indent=1) + b"\n"


def change_maker(records: Mapping[Path, Maker], new: Maker) -> None:
    """Gives records to a new maker, as when a document is first saved. Each must still be of the maker given for it."""
    changed = {}
    for path, old in records.items():
        if (record := read_record(path)) and record.maker == relative_name(old, path.parent):
            changed[path] = encode_record(msgspec.structs.replace(record, maker=relative_name(new, path.parent)))
    write_files(changed.items())


def relative_name(path: Maker, folder: Path) -> str:
    """A path as a record in `folder` spells it."""
    if isinstance(path, str):
        return path
    if path.parent == folder:
        return valid_text(path.name)
    real = os.path.join(os.path.realpath(path.parent), path.name)  # noqa: PTH118
    try:
        real = os.path.relpath(real, os.path.realpath(folder))
    except ValueError:  # on another Windows drive
        return valid_text(real)
    return valid_text(Path(real).as_posix())
