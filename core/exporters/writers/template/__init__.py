"""A descriptor for any engine, written by a Jinja template. docs/templates.md describes what a template is given."""

import json
from pathlib import Path

import resources
from core.base.errors import UserError, file_errors
from core.codecs.binary import check_readable
from core.exporters.job.file_names import check_not_inputs
from core.exporters.output import Output
from core.exporters.pages.layout import Atlas
from core.exporters.writers.template.record import atlas_record
from core.exporters.writers.template.sandbox import render
from core.model.document import Document
from core.model.export_job import TEMPLATE_SUFFIXES, ExportJob

EXAMPLE = resources.FOLDER / "templates" / "animations.css.j2"
_MOST_BYTES = 128 * 1024


def describe(document: Document, job: ExportJob, atlas: Atlas) -> Output:
    path = job.template or EXAMPLE
    check_not_inputs([job.output], [path])
    record = atlas_record(document, job, atlas)
    with file_errors(path):
        return Output({job.output: render(_text_of(path), record).encode(errors="replace")})


def _text_of(path: Path) -> str:
    """Only a file that is named as a template is read, or someone else's project could copy any file to its output."""
    check_readable(path)
    if path.resolve().suffix.lower() not in TEMPLATE_SUFFIXES:
        raise UserError(f"a template's name must end in {' or '.join(TEMPLATE_SUFFIXES)}")
    if path.stat().st_size > _MOST_BYTES:
        raise UserError(f"it is larger than the limit of {_MOST_BYTES // 1024} KB for a template")
    content = path.read_bytes()
    try:
        return content.decode(json.detect_encoding(content))
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise UserError(f"line {line}: this is not UTF-8 text; save it as UTF-8") from error
