"""Format 1 kept one digest of the whole sheet, and had merged or renamed some of a source's layers."""

import numpy as np
import pytest

from core.base.geometry import Size
from core.base.progress import Progress
from core.commands.layers import add_layer, rename_layer
from core.compositor.flat_sheet import flat_sheet
from core.importers.loom.migration import format_1_digest, from_format_1
from core.model.grid import Grid
from core.model.layer import Layer
from core.model.sheet import Sheet
from core.model.source import Source
from core.sources.comparison import Take
from core.sources.reload import find_update, read_source, reloaded
from core.sources.write_back import plan_write_back
from tests.core.importers.samples import ase_cel, ase_layer, assert_frames, opened, saved
from tests.core.sources.test_merge import art, cels_of, drawn, merged, save, two_frames
from tests.core.sources.test_reload_after_edits import again


def as_format_1(document, sheet=None, edit=lambda document: document):
    now, sheet = document.source, sheet or document.sheet
    source = Source(now.path, (), now.files, format_1_digest(sheet), now.size, now.frames, now.animations)
    return from_format_1(edit(document.but(sheet=sheet, source=None, carried=None)).but(source=source))


@pytest.fixture
def strip(tmp_path):
    return opened(saved(np.hstack([art(0), art(1)]), tmp_path / "a.png"), grid=Grid(Size(4, 4)), key="none").document


def test_an_unedited_sheet_reloads_and_merges_later_paint(strip):
    document = drawn(as_format_1(strip, edit=lambda d: rename_layer(d, 0, "body")), 0, 0, art(5))
    saved(np.hstack([art(0), art(2)]), strip.source.path)
    assert_frames(after := merged(document), [art(5), art(2)])
    assert after.sheet.paths == ["body"]


def test_an_edited_sheet_is_asked_about_only_if_the_source_has_new_pixels(strip):
    document = as_format_1(strip, edit=lambda d: drawn(add_layer(drawn(d, 0, 0, art(5)), 1), 1, 1, art(6)))
    saved(np.hstack([art(0), art(1)]), strip.source.path, compress_level=0)
    assert find_update(document, Progress()) is None
    saved(np.hstack([art(0), art(2)]), strip.source.path)
    assert cels_of(merged(document, "“Layer 1”")) == cels_of(drawn(drawn(document, 0, 0, art(0)), 0, 1, art(2)))


def sprite(path, seed):
    layers = [*map(ase_layer, "ab"), ase_layer("head", kind=1), ase_layer("hat", level=1)]
    frames = two_frames(layers, {0: (0, 1), 3: (4, seed)})
    return opened(save(path, [[*chunks, ase_cel(1, art(2)[:2])] for chunks in frames])).document


def as_1_0_read(document):
    lower = flat_sheet(document.but(sheet=document.sheet.but(layers=document.sheet.layers[:2])))
    return Sheet((Layer("Merged", lower.layers[0].plane), Layer("head/hat", document.sheet.layers[3].plane)))


def test_merged_layers_give_way_to_the_sources_own(tmp_path):
    document = drawn(as_format_1(old := sprite(tmp_path / "a.ase", 5), as_1_0_read(old)), 1, 0, art(9))
    new = sprite(tmp_path / "a.ase", 6)
    after = merged(document)
    assert after.sheet.paths == new.sheet.paths and cels_of(after) == cels_of(drawn(new, 3, 0, art(9)))


@pytest.mark.parametrize("in_1_0", [True, False])
def test_paint_on_a_merged_layer_is_asked_about_and_no_layer_is_doubled(tmp_path, in_1_0):
    def paint(document):
        return drawn(document, 0, 0, art(9))

    old = sprite(tmp_path / "a.ase", 5)
    document = as_format_1(old, as_1_0_read(old), paint) if in_1_0 else paint(as_format_1(old, as_1_0_read(old)))
    new = sprite(tmp_path / "a.ase", 6)
    update = find_update(document, Progress())
    assert "“Merged” in frame" in update.conflict
    assert update.after.sheet.paths == new.sheet.paths and cels_of(update.after) == cels_of(new)
    kept = reloaded(document, read_source(document.source, Progress()), Take.MINE)
    assert cels_of(kept)[0] == cels_of(document)[0] and len(kept.sheet.pixel_layers) == 2


def test_writing_back_warns_of_what_1_0_did_not_read_until_it_is_reloaded(tmp_path):
    document = as_format_1(old := sprite(tmp_path / "a.ase", 5), as_1_0_read(old))
    (warning,) = plan_write_back(document, Progress()).warnings
    assert "1.0 read only part" in warning
    assert not plan_write_back(again(document), Progress()).warnings
