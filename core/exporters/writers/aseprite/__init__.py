"""An Aseprite file. What the document carries from one is written back wherever it still applies."""

from core.base.progress import Progress, SubProgress
from core.codecs.aseprite.decoder import decode
from core.codecs.aseprite.encoder import encode
from core.exporters.job.selection import check_has_frames
from core.exporters.output import Output
from core.exporters.writers.aseprite.comparison import differences
from core.exporters.writers.aseprite.sprite import sprite_of
from core.model.document import Document
from core.model.export_job import ExportJob


def write(document: Document, job: ExportJob, progress: Progress) -> Output:
    content, notes = encode_document(document, progress)
    return Output({job.output: content}, notes)


def encode_document(document: Document, progress: Progress) -> tuple[bytes, tuple[str, ...]]:
    """The file, and what it does not hold of the document, which is found by reading it back."""
    check_has_frames(document)
    written = sprite_of(document, SubProgress(progress, 0, 2))
    content, rest = encode(written.sprite), SubProgress(progress, 1, 2)
    return content, tuple(differences(document, written, decode(content, rest), rest))
