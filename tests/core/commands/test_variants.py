from pathlib import Path

import pytest

from core.base.errors import UserError
from core.commands import variants
from core.commands.inks import Ink
from core.commands.layers import add_layer_above
from core.commands.palette import recolour
from core.commands.palette_modes import to_indexed
from core.compositor.variants import in_variant
from core.model.export_job import ExportJob
from core.model.stage import Actor, Crowd, Stage
from core.model.variant import Variant
from tests.core.sheets import BLUE, GREEN, RED, drawn, text_of


@pytest.fixture
def document():
    jobs = [
        ExportJob(Path(f"{n}.png"), "png", variants=names) for n, names in enumerate([("red",), ("red", "blue"), ()])
    ]
    stage = Stage(actors=(Actor(variant="red"), Actor(variant="blue")), crowd=Crowd(variant="red"))
    return drawn("r").but(variants=(Variant("red", hidden=(2,)), Variant("blue")), jobs=tuple(jobs), stage=stage)


def cast(document):
    return [each.variant for each in (*document.stage.actors, document.stage.crowd)]


def test_jobs_and_actors_follow_a_new_name(document):
    renamed = variants.rename_variant(document, 0, " rose ")
    assert cast(renamed) == ["rose", "blue", "rose"]
    assert [job.variants for job in renamed.jobs] == [("rose",), ("rose", "blue"), ()]


def test_deleting_leaves_no_job_that_would_write_other_art(document):
    after = variants.delete_variant(document, 0)
    assert cast(after) == ["", "blue", ""]
    assert [(job.output.name, job.variants) for job in after.jobs] == [("1.png", ("blue",)), ("2.png", ())]


@pytest.mark.parametrize("name", ["", "plain", "blue"])
def test_names_stay_distinct(document, name):
    with pytest.raises(UserError):
        variants.rename_variant(document, 0, name)
    assert variants.add_variant(document, Variant(name)).variants[-1].name not in ("", "plain", "blue")


def test_a_new_layer_is_not_taken_for_a_deleted_one(document):
    assert add_layer_above(document, 0).sheet.layers[1].id == 3


@pytest.mark.parametrize("indexed", [False, True])
def test_a_variant_follows_a_change_to_the_arts_own_colour(indexed):
    document = drawn("rg").but(variants=(Variant("v", ((RED.colour[:3], BLUE.colour[:3]),)),))
    document = to_indexed(document, colours=[(190, 0, 0, 255), GREEN.colour]) if indexed else document
    old = Ink((190, 0, 0, 255), 1) if indexed else RED
    for each in (document, recolour(document, old, (99, 0, 0, 255))):
        assert text_of(in_variant(each, each.variants[0])) == "bg"
