"""What the reader and the writer agree on."""

import msgspec

from core.model.document import Document

FORMAT_VERSION = 2
MANIFEST = "project.json"


class Header(msgspec.Struct):
    """The part that every version keeps."""

    format: int


class Manifest(Header, forbid_unknown_fields=True):
    document: Document
