"""Windows lets no program replace or delete a file that we have open or mapped, so opening must let go of it."""

import os
import shutil
import sys
from pathlib import Path

import pytest
from PIL import Image
from psd_tools import PSDImage

from core.base.errors import UserError
from core.base.progress import Progress
from core.importers.opening import OpenOptions
from core.sources.opening import open_up_to_date
from tests.core.exporters.samples import exported, keyed_document

EXPORTS = {
    "a.png": "png",
    "a.bmp": "bmp",
    "a.gif": "gif",
    "a.webp": "webp",
    "a.json": "json-hash",
    "a.aseprite": "aseprite",
    "a.ora": "openraster",
    "a.loom": "loom",
    "a.mp4": "mp4",
}


def write(path):
    picture = Image.new("RGB", (64, 64), "red")
    if path.name in EXPORTS:
        for file, content in exported(keyed_document(0), path, EXPORTS[path.name]).files.items():
            file.write_bytes(content)
    elif path.suffix == ".psd":
        PSDImage.frompil(picture).save(path)
    elif path.suffix == ".zip":
        picture.save(path.with_suffix(".png"))
        shutil.move(shutil.make_archive(path.parents[1] / "a", "zip", path.parent), path)
    else:
        picture.save(path)


def held_by_this_process():
    """As one text. Only Linux tells."""
    if sys.platform != "linux":
        return ""
    return Path("/proc/self/maps").read_text() + "\n".join(map(os.path.realpath, Path("/proc/self/fd").iterdir()))


@pytest.mark.parametrize("cut_short", [False, True])
@pytest.mark.parametrize("name", [*EXPORTS, "a.psd", "a.zip", "a.tiff", "a.tga", "a.jpg"])
def test_no_file_stays_open_behind_a_document_or_an_error(name, cut_short, tmp_path):
    (folder := tmp_path / "art").mkdir()
    write(path := folder / name)
    if cut_short:
        os.truncate(path, path.stat().st_size // 2)
    try:
        kept = open_up_to_date([path], OpenOptions(), Progress())
    except UserError as error:
        assert cut_short
        kept = error
    assert str(folder) not in held_by_this_process(), kept
    shutil.rmtree(folder)
