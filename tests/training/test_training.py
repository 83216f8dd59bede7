import hashlib
import shutil
from pathlib import Path
from zipfile import ZipFile

import msgspec
import numpy as np
import pytest
from PIL import Image

from core.analysis.slicing import weights
from core.base.geometry import Rect
from tests.core.analysis.slicing import samples
from tests.core.analysis.slicing.accuracy import rank_of_right_cut
from tests.training import games
from tests.training.examples import examples_of, using
from tests.training.fit import as_json, fit
from tests.training.packages import FetchError, Wheel
from tests.training.recipe import START


@pytest.fixture
def wheel(tmp_path, monkeypatch):
    """A file that every download gives."""
    path = tmp_path / "art.whl"
    with ZipFile(path, "w") as archive:
        archive.writestr("hero.txt", "hero")
    monkeypatch.setattr(Wheel, "download", lambda _, folder: shutil.copy(path, folder))
    return path


def test_a_package_is_fetched_once(wheel, tmp_path):
    package = Wheel("art", "1", hashlib.sha256(wheel.read_bytes()).hexdigest())
    package.unpacked(tmp_path)
    wheel.unlink()
    assert (package.unpacked(tmp_path) / "hero.txt").read_text() == "hero"


def test_a_package_with_another_checksum_is_refused_and_not_kept(wheel, tmp_path):
    with pytest.raises(FetchError, match=r"art\.whl has the SHA-256"):
        Wheel("art", "1", "0" * 64).unpacked(tmp_path)
    assert not list((tmp_path / "packages").iterdir())


def test_cells_come_from_descriptors_and_a_sheet_that_they_do_not_cover_is_left_out(tmp_path):
    images = tmp_path / "usr/share/games/pingus/data/images"
    images.mkdir(parents=True)
    for name, width in ("walk", 24), ("wider", 30):
        Image.new("RGBA", (width, 10), "red").save(images / f"{name}.png")
        (images / f"{name}.sprite").write_text(f'(pingus-sprite (image "{name}.png") (array 2 1) (size 12 10))')
    assert [sheet.rects for sheet in games.pingus(tmp_path).sheets] == [[Rect(0, 0, 12, 10), Rect(12, 0, 12, 10)]]


def test_a_fit_needs_no_weights_file_gives_the_same_text_from_the_cache_and_learns(tmp_path, monkeypatch):
    monkeypatch.setattr(weights, "FILE", Path("missing.json"))
    weights.fitted.cache_clear()
    first, again = (as_json(fit(examples_of(samples.generated(5, 40), START, tmp_path))) for _ in range(2))
    assert first == again
    with using(msgspec.json.decode(first, type=weights.Fitted)):
        assert np.mean([rank_of_right_cut(case) == 0 for case in samples.generated(6, 20)]) >= 0.6
