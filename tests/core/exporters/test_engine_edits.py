"""Exporting again, after the files have been edited in an engine or the animations have changed."""

from pathlib import Path

import pytest

from core.base.progress import Progress
from core.exporters.disk.write_plan import plan_writing
from core.model.export_job import ExportJob
from tests.core.exporters.game_samples import game_document
from tests.core.exporters.samples import exported


def export(document, path, format, **settings):
    """As the command does with a typed output: it writes nothing if there is a conflict."""
    output = exported(document, path, format, **settings)
    plan = plan_writing(output, Path("hero.loom").absolute(), [], ExportJob(path, format))
    if not plan.conflicts:
        plan.write(Progress())
    return plan


def edit(path):
    path.write_text(text := path.read_text("utf-8") + "\n# mine\n", "utf-8")
    return text


@pytest.mark.parametrize("recorded", [True, False])
def test_an_edited_scene_is_not_replaced_even_by_name(tmp_path, recorded):
    scene = tmp_path / "hero.tscn"
    export(game_document(0), scene, "godot-scene")
    assert not export(game_document(1), scene, "godot-scene").conflicts
    edit(scene)
    if not recorded:
        (tmp_path / ".hero.tscn.spriteloom").unlink()
    assert export(game_document(1), scene, "godot-scene").conflicts == [(scene, recorded)]


def test_unity_keeps_an_edited_prefab_and_settings_but_asks_about_a_clip(tmp_path):
    picture, meta, prefab = (tmp_path / name for name in ("hero.png", "hero.png.meta", "hero.prefab"))
    export(game_document(0), picture, "unity")
    meta.write_text(meta.read_text().replace("filterMode: 0", "filterMode: 1"))
    mine, before = edit(prefab), picture.read_bytes()
    assert not export(game_document(1), picture, "unity").conflicts
    assert picture.read_bytes() != before and "filterMode: 1" in meta.read_text()
    document = game_document(1)
    no_boxes = document.but(frames={id: frame.but(boxes=()) for id, frame in document.frames.items()})
    plan = export(no_boxes, picture, "unity")
    assert prefab.read_text() == mine and "hero.prefab" in plan.notes[0]
    edit(tmp_path / "hero_walk.anim")
    assert export(no_boxes, picture, "unity").conflicts == [(tmp_path / "hero_walk.anim", True)]


def test_clips_and_pages_that_are_gone_take_their_metas_along_unless_edited(tmp_path):
    document = game_document(0)
    export(document, tmp_path / "hero.png", "unity", max_size=32)
    assert (tmp_path / "hero-2.png.meta").exists()
    edit(tmp_path / "hero_idle.anim")
    export(document.but(animations=document.animations[:1]), tmp_path / "hero.png", "unity")
    assets = {"hero.png", "hero.prefab", "hero.controller", "hero_walk.anim", "hero_idle.anim"}
    assert {path.name for path in tmp_path.glob("hero*")} == assets | {f"{name}.meta" for name in assets}


def test_a_strip_of_another_length_replaces_the_old_one(tmp_path):
    for seed in range(2):
        plan = export(game_document(seed), tmp_path / "my hero.gml", "gamemaker")
    assert plan.removed and set(tmp_path.glob("my*")) == set(plan.files)
