"""A source file gets live effects as pixels, and the project keeps them live, with its variants."""

import numpy as np
import pytest

from core.base.progress import Progress
from core.commands.effects import set_effects
from core.exporters.pipeline import export_job
from core.model.effects import Outline, Shadow
from core.model.export_job import ExportJob
from core.model.variant import Variant
from core.sources.reload import find_update, read_source, reloaded
from tests.core.importers.samples import opened
from tests.core.sheets import picture, varied
from tests.core.sources.test_layered_write_back import written_back


@pytest.mark.parametrize(("name", "format"), [("a.png", "png"), ("a.aseprite", "aseprite"), ("a.ora", "openraster")])
def test_effects_are_written_as_drawn_and_not_drawn_twice(tmp_path, name, format):
    path = tmp_path / name
    path.write_bytes(export_job(varied(0, False, "alpha", 1), ExportJob(path, format), Progress()).files[path])
    document = set_effects(opened(path).document, [0], outline=Outline(), shadow=Shadow())
    document = document.but(variants=(Variant("red"),))
    warnings, recorded = written_back(document)
    assert "live effects" in " ".join(warnings)
    assert np.array_equal(picture(opened(path).document), picture(document))
    after = recorded(document)
    assert find_update(after, Progress()) is None
    again = reloaded(after, read_source(after.source, Progress()))
    assert np.array_equal(picture(again), picture(document))
    assert again.variants == document.variants
