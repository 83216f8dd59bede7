import io
import json
import random
import shutil
import zipfile
from collections.abc import Mapping
from fractions import Fraction
from pathlib import Path

import msgspec
import numpy as np
import pytest
from PIL import Image

from core.base.errors import FileError, UserError
from core.base.geometry import Point
from core.base.progress import Progress
from core.compositor.cutout import cut_out
from core.importers import loom
from core.model.document import Document
from core.model.sheet import Sheet
from core.stage.recording import record_stage
from tests.core.importers.loom.every_feature import PROJECTS, rgba_project
from tests.links import make_link

HERE = Path(__file__).parent
ODD_VALUES = [
    None,
    True,
    -1,
    0,
    3,
    256,
    2**31,
    -(2**63),
    10**30,
    1.5,
    "",
    "0",
    "-1/3",
    "1/0",
    "1e999999999",
    "\0",
    [],
    {},
]
ODD_VALUES += [
    "planes/0.png",
    "planes/2.png",
    "project.json",
    "9" * 900,
    "1/" + "7" * 900,
    [0, 0],
    [1, 1, 99999, 99999],
]


def encoded(document, path):
    return loom.ProjectEncoder().encode(document, path, Progress())


def opened(path):
    return loom.read(path, Progress()).document


def rewritten(content, change):
    """`change` edits a dict of the archive's members."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    change(members)
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return out.getvalue()


@pytest.mark.parametrize("name", PROJECTS)
def test_a_project_of_any_format_opens_whole_wherever_it_is_moved(name, tmp_path):
    shutil.copy(HERE / name, tmp_path)
    document, expected = opened(tmp_path / name), PROJECTS[name](tmp_path)
    assert document == expected
    assert list(document.frames) == list(expected.frames)


@pytest.mark.parametrize("name", PROJECTS)
def test_saving_and_reopening_gives_the_same_document_and_then_the_same_bytes(name, tmp_path):
    (path := tmp_path / name).write_bytes(encoded(document := PROJECTS[name](tmp_path), path))
    assert opened(path) == document
    assert encoded(opened(path), path) == path.read_bytes()


def records_in(value):
    if isinstance(value, msgspec.Struct):
        yield value
        value = msgspec.structs.astuple(value)
    for part in value.values() if isinstance(value, Mapping) else value if isinstance(value, tuple) else ():
        yield from records_in(part)


def test_the_format_2_fixtures_use_every_field_of_every_record():
    used = {}
    for record in records_in(tuple(opened(HERE / name) for name in PROJECTS if name.startswith("format-2"))):
        for field in msgspec.structs.fields(record):
            default = field.default if field.default_factory is msgspec.NODEFAULT else field.default_factory()
            name = f"{type(record).__name__}.{field.name}"
            used[name] = used.get(name) or getattr(record, field.name) != default
    assert len(used) > 200
    assert [name for name in used if not used[name]] == []


def test_a_project_reached_by_a_link_keeps_its_source_and_exports(tmp_path):
    (home := tmp_path / "art").mkdir()
    real, link, document = home / "hero.loom", tmp_path / "shortcut.loom", rgba_project(home)
    real.write_bytes(encoded(document, real))
    make_link(link, real)
    assert document.source and document.jobs and opened(link) == document
    assert encoded(document, link) == real.read_bytes()


def test_saving_again_after_painting_equals_saving_afresh_and_the_planes_are_plain_png(tmp_path):
    pixels = np.random.default_rng(3).integers(0, 256, (300, 90, 4), np.uint8)
    document, encoder, path = Document(Sheet.of(pixels.copy())), loom.ProjectEncoder(), tmp_path / "a.loom"
    encoder.encode(document, path, Progress())
    pixels[120:135, 5:9] = 7
    layer = document.sheet.layers[0]
    painted = Document(Sheet((layer.but(plane=layer.plane.written(Point(5, 120), pixels[120:135, 5:9])),)))
    content = encoder.encode(painted, path, Progress())
    assert content == encoded(Document(Sheet.of(pixels)), path)
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        assert np.array_equal(Image.open(archive.open("planes/0.png")), pixels)


def test_a_newer_project_is_refused_by_name(tmp_path):
    newer = {"project.json": b'{"format": 3, "document": "who knows"}'}
    (path := tmp_path / "later.loom").write_bytes(
        rewritten(encoded(rgba_project(tmp_path), path), lambda m: m.update(newer))
    )
    with pytest.raises(FileError, match=r"later\.loom: a newer Spriteloom"):
        opened(path)


def test_a_member_that_inflates_far_past_its_archive_is_refused(tmp_path):
    bomb = {"planes/0.png": bytes(40_000_000)}
    (path := tmp_path / "bomb.loom").write_bytes(
        rewritten(encoded(rgba_project(tmp_path), path), lambda m: m.update(bomb))
    )
    with pytest.raises(FileError, match="claims 40,000,000 bytes"):
        opened(path)


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


def test_an_unknown_field_at_any_depth_is_refused_by_name(tmp_path):
    content, path = (HERE / "format-2-rgba.loom").read_bytes(), tmp_path / "later.loom"
    manifest = json.loads(zipfile.ZipFile(io.BytesIO(content)).read("project.json"))
    document, source = manifest["document"], manifest["document"]["source"]
    mappings = (
        document["frames"],
        document["stage"]["states"],
        source["frames"],
        source["layers"],
        source["cuts"],
        document["carried"]["layers"],
        document["carried"]["frames"],
        *(layer.get(name) for layer in source["layers"].values() for name in ("settings", "cels")),
        source["layers"]["2"]["cels"]["7"]["settings"],
        document["sheet"]["layers"][0]["cels"],
    )
    records = {
        id(holder): holder for holder, _ in places(manifest) if isinstance(holder, dict) and holder not in mappings
    }
    assert len(records) > 30
    for record in records.values():
        record["sparkle"] = 1
        path.write_bytes(rewritten(content, lambda members: members.update({"project.json": json.dumps(manifest)})))
        del record["sparkle"]
        with pytest.raises(FileError, match=r"later\.loom: .* does not know the field “sparkle”"):
            opened(path)


def test_an_unknown_member_is_refused_by_name_but_a_file_managers_own_are_not(tmp_path):
    content, path = (HERE / "format-1-indexed.loom").read_bytes(), tmp_path / "later.loom"
    path.write_bytes(rewritten(content, lambda members: members.update({"sounds/step.wav": b"RIFF"})))
    with pytest.raises(FileError, match=r"later\.loom: .* does not know the file “sounds/step\.wav”"):
        opened(path)
    added = dict.fromkeys(["planes/", "planes/.DS_Store", "__MACOSX/._project.json"], b"")
    path.write_bytes(rewritten(content, lambda members: members.update(added)))
    assert opened(path) == PROJECTS["format-1-indexed.loom"](tmp_path)


def test_a_project_is_saved_in_a_format_that_1_0_refuses_rather_than_drop_its_new_fields(tmp_path):
    content = encoded(rgba_project(tmp_path), tmp_path / "a.loom")
    assert json.loads(zipfile.ZipFile(io.BytesIO(content)).read("project.json"))["format"] == 2


def damaged(content, chance):
    def flip(data):
        data = bytearray(data)
        for _ in range(chance.randint(1, 3)):
            data[chance.randrange(len(data))] = chance.randrange(256)
        return bytes(data[: chance.choice([len(data), len(data), chance.randrange(len(data))])])

    def change_a_value(members):
        manifest = json.loads(members["project.json"])
        holder, key = chance.choice(list(places(manifest)))
        holder[key] = chance.choice(ODD_VALUES)
        if chance.random() < 0.1:
            del holder[key]
        members["project.json"] = json.dumps(manifest)

    def flip_a_member(members):
        name = chance.choice(list(members))
        members[name] = flip(members[name])

    way = chance.choice([None, flip_a_member, change_a_value, change_a_value, change_a_value])
    return rewritten(content, way) if way else flip(content)


def use(document, path):
    for frame in document.frames.values():
        cut_out(document, frame.rect, 1 + max(frame.rect.size) // 256)
    for animation in document.animations:
        if animation.steps:
            assert 0 <= animation.timing.step_at(Fraction(7, 3)) < len(animation.steps)
    if not document.stage.empty and any(animation.steps for animation in document.animations):
        next(iter(record_stage(document, Fraction(1, 10))))
    encoded(document, path)


@pytest.mark.parametrize("seed", range(4))
def test_a_damaged_project_is_refused_by_name_or_is_fit_to_use(seed, tmp_path):
    chance, path, refused = random.Random(seed), tmp_path / "damaged.loom", 0
    contents = [encoded(make(tmp_path), path) for make in PROJECTS.values()]
    for _ in range(200):
        path.write_bytes(damaged(chance.choices(contents, (1, 1, 2, 1))[0], chance))
        try:
            document = opened(path)
        except UserError as error:
            assert str(error).startswith(str(path))
            refused += 1
        else:
            use(document, path)
    assert 100 < refused < 200
