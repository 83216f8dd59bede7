"""The `.meta` beside an asset, and the ids by which other assets refer to it."""

import hashlib
import re
from pathlib import Path
from typing import NamedTuple

from core.base.errors import FileError, file_errors
from core.exporters.writers.unity.yaml_text import Fields, Verbatim, block, inline

_ASSETS_FOLDER = "Assets"
_GUID = re.compile(r"^guid: *([0-9a-fA-F]{32}) *$", re.MULTILINE)
_ANY_IMPORTER = {"externalObjects": {}, "userData": "", "assetBundleName": "", "assetBundleVariant": ""}


class Meta(NamedTuple):
    path: Path
    guid: str
    text: str

    def reference(self, id: int, imported: bool = False) -> Verbatim:
        """To one of the asset's objects. `imported` is for an asset that is not in Unity's own format."""
        return inline(fileID=id, guid=Verbatim(self.guid), type=3 if imported else 2)


def meta_of(asset: Path, source_name: str, importer: str, settings: Fields) -> Meta:
    """The one on disk; else a new one with these settings."""
    path = asset.with_name(f"{asset.name}.meta")
    with file_errors(path):
        text = path.read_text("utf-8-sig", "surrogateescape") if path.is_file() else ""
    if not text.strip():
        guid = Verbatim(hashed(_identity(asset, source_name)))
        return Meta(path, guid, block({"fileFormatVersion": 2, "guid": guid, importer: settings | _ANY_IMPORTER}))
    if len(guids := _GUID.findall(text)) != 1 or re.search(r"(?m)^<{7}", text):
        raise FileError(path, "it is damaged or has a merge conflict; restore it, or delete it to get new ids")
    return Meta(path, guids[0], text.removesuffix("\n") + "\n")


def hashed(text: str) -> str:
    """A guid that is always the same for this text."""
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:32]


def file_id(text: str) -> int:
    """An id for an object within an asset, always the same for this text."""
    return int(hashed(text)[:15], 16) + 2**60


def _identity(asset: Path, source_name: str) -> str:
    """What sets an asset apart from the project's others, and is the same on every computer."""
    parts = asset.absolute().parts
    if _ASSETS_FOLDER in parts:
        return "/".join(parts[len(parts) - 1 - parts[::-1].index(_ASSETS_FOLDER) :])
    return f"{source_name}/{asset.name}"
