"""Choosing an engine, scales and a template in the export dialog."""

import json

import numpy as np
import pytest
from PIL import Image
from PySide6.QtWidgets import QCheckBox

from app.cli.main import main
from core.importers.registry import WRITABLE
from tests.core.imaging.test_quantising import painting
from tests.journeys.test_export import caught_up, name_it, open_dialog, press_export, project_with
from widgets.export import fields


@pytest.fixture
def folder(artist, tmp_path):
    artist.drop(project_with(tmp_path.resolve()))
    return tmp_path.resolve()


def test_an_engine_brings_its_defaults_and_takes_them_away_but_not_the_artists_own(artist, folder):
    dialog = open_dialog(artist)
    artist.choose("Format", "PixiJS")
    assert (dialog.job.trim, dialog.job.padding, dialog.job.max_size) == (True, 2, 4096)
    artist.type_into("Padding", 5, then="Tab")
    artist.choose("Format", "JSON atlas (hash)")
    assert (dialog.job.trim, dialog.job.padding, dialog.job.max_size) == (False, 5, 0)
    dialog.reject()


def test_every_engine_is_one_choice(artist, folder):
    dialog = open_dialog(artist)
    for format in (format for format in WRITABLE if format.for_engine):
        artist.choose("Format", format.label)
        caught_up(artist)
        assert not dialog.preview.problem and artist.find("Export").isEnabled()
        assert dialog.job.format == format.name and not dialog.job.animations
    dialog.reject()


def test_half_size_and_a_sharper_copy(artist, folder):
    open_dialog(artist)
    artist.choose("Format", "PixiJS")
    artist.type_into("Scale", "0.5", then="Tab")
    artist.type_into("More scales", "2x", then=None)
    name_it(artist, folder / "hero.json")
    press_export(artist)
    metas = [json.loads((folder / f"hero@{scale}x.json").read_text())["meta"] for scale in ("0.5", "2")]
    assert [meta["scale"] for meta in metas] == ["0.5", "2"]
    small, large = (np.array(Image.open(folder / meta["image"]).convert("RGBA"))[..., 3].sum() for meta in metas)
    assert large == pytest.approx(16 * small, rel=0.01)


def test_a_template_is_tried_mended_and_kept_with_the_project(artist, folder, tmp_path_factory, monkeypatch):
    template = folder / "names.lua.j2"
    template.write_text("return {\n{{ animation }}")
    dialog = open_dialog(artist)
    artist.choose("Format", "Another engine, by a template")
    caught_up(artist)
    assert "@keyframes" in artist.find("Text of the output").toPlainText()
    monkeypatch.setattr(fields, "ask_to_open", lambda *_: [template])
    artist.choose("Template", "Choose a file…")
    caught_up(artist)
    assert "line 2" in dialog.preview.problem and not artist.find("Export").isEnabled()
    template.write_text("return { {{ animations | map(attribute='name') | map('quoted') | join(', ') }} }")
    artist.choose("Template", template.name)
    caught_up(artist)
    press_export(artist)
    artist.keys("Ctrl+S")
    artist.settle()
    assert (folder / "theirs.lua").read_text() == 'return { "walk", "jump", "idle" }'
    moved = tmp_path_factory.mktemp("moved")
    (moved / "theirs.loom").write_bytes((folder / "theirs.loom").read_bytes())
    (moved / template.name).write_text("{{ animations | length }}")
    assert main(["export", str(moved / "theirs.loom")]) == 0 and (moved / "theirs.lua").read_text() == "3"


def test_fewer_colours_with_dither_as_on_the_command_line(artist, tmp_path):
    Image.fromarray(painting(0)).save(source := tmp_path / "sky.png")
    artist.drop(source)
    dialog = open_dialog(artist)
    artist.choose("Format", "PNG sheet")
    assert not any(box.isVisible() for box in dialog.findChildren(QCheckBox) if box.text() == "Dither")
    artist.type_into("Colours", 6, then="Tab")
    artist.click("Dither")
    name_it(artist, tmp_path / "few.png")
    press_export(artist)
    for name, more in ("dithered.png", ["--dither"]), ("plain.png", []):
        assert main(["export", str(source), "--colours", "6", *more, "-o", str(tmp_path / name)]) == 0
    few, dithered, plain = (
        Image.open(tmp_path / f"{name}.png").convert("RGB") for name in ("few", "dithered", "plain")
    )
    assert len(few.getcolors()) == 6 and few.tobytes() == dithered.tobytes() != plain.tobytes()
