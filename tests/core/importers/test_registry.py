"""A format is one row: nothing else tests for it by name, and its options and warnings follow from the row."""

import ast
import re
from pathlib import Path

import pytest

from core.base.progress import Progress
from core.exporters.job import options
from core.exporters.pipeline import export_files
from core.importers.registry import BY_NAME, FORMATS, WRITABLE, Holds
from core.model.export_job import ExportJob
from tests.core.exporters.samples import keyed_document

ROOT = Path(__file__).parents[3]
# The table itself, and the readers and writers, which know their own formats.
EXEMPT = (
    "core/importers/registry.py",
    "core/codecs/",
    "core/exporters/writers/",
    *(f"core/importers/{reader}" for reader in ("images", "atlas", "aseprite", "layered", "loom")),
)
PLAIN_WORDS = {"frames", "mask", "polygons"}  # also the names of much else, so they count only beside a format
FORMAT_WORDS = {word for format in FORMATS for word in (format.name, format.label.lower(), *format.suffixes)}


def formats_tested_in(source):
    """The lines that compare with, match or look up a format's name, label or suffix."""
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Compare() | ast.MatchValue() | ast.Subscript(value=ast.Name("BY_NAME")):
                pass
            case ast.Call(func=ast.Attribute(attr="startswith" | "endswith")):
                pass
            case _:
                continue
        words = {str(part.value).lower() for part in ast.walk(node) if isinstance(part, ast.Constant)} & FORMAT_WORDS
        if words - PLAIN_WORDS or (words and any(word in ast.unparse(node) for word in ("format", "BY_NAME"))):
            yield node.lineno


@pytest.mark.parametrize(
    "source",
    ['job.format == "mask"', 'path.suffix in (".jpg", ".jpeg")', 'BY_NAME["loom"]', 'name.endswith(".GIF")'],
)
def test_the_search_finds_a_test_by_name(source):
    assert list(formats_tested_in(source)) == [1]


def test_only_its_reader_and_writer_test_for_a_format_by_name():
    found = [
        f"{name}:{line}"
        for top in ("app", "core", "widgets")
        for path in (ROOT / top).rglob("*.py")
        if not (name := path.relative_to(ROOT).as_posix()).startswith(EXEMPT)
        for line in formats_tested_in(path.read_text("utf-8"))
    ]
    assert not found


def test_every_option_in_a_row_is_a_field_of_a_job():
    assert {option for format in WRITABLE for option in format.options} <= set(ExportJob.__struct_fields__)


def test_a_new_row_gets_its_options_and_warnings(monkeypatch):
    known = BY_NAME["json-hash"]
    new = known._replace(name="new", label="New", holds=known.holds & ~Holds.REPEATS & ~Holds.PIVOTS)
    monkeypatch.setattr(options, "WRITABLE", (*WRITABLE, new))
    document = keyed_document(0)
    document = document.but(animations=tuple(each.but(repeat=2) for each in document.animations))
    for format, lacks in ((known, False), (new, True)):
        job = ExportJob(Path("hero.json"), format.name)
        notes = export_files(document, [job], "hero", Progress()).notes
        assert ("align" in options.used_options(job)) == lacks
        assert any(note.startswith("New cannot hold repeat counts") for note in notes) == lacks


def test_no_logic_compares_with_an_english_label():
    found = [
        f"{path.relative_to(ROOT)}:{node.lineno}"
        for top in ("app", "widgets", "core/exporters")
        for path in (ROOT / top).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Compare | ast.MatchValue) and re.search(r"(?<!\w)'[A-Z][a-z]", ast.unparse(node))
    ]
    assert not found
