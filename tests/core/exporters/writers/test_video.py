"""Exported videos, as FFmpeg plays them."""

from fractions import Fraction
from io import BytesIO

import av
import numpy as np
import pytest
from PIL import Image

from app.cli.main import main
from core.base.geometry import Rect
from core.base.progress import Progress
from core.compositor.cutout import cut_out
from core.importers.reading import read_files
from core.model.animation import Animation, Frame, Step
from core.model.document import Document
from core.model.sheet import Sheet
from tests.core.exporters.samples import exported

COLOURS = np.array([(0, 0, 0, 0), (220, 40, 40, 255), (30, 60, 210, 255), (250, 240, 90, 255)], np.uint8)
ART = COLOURS[np.random.default_rng(0).integers(0, 4, (9, 33))]
DURATIONS = Fraction(1, 12), Fraction(37, 1000), Fraction(1, 2)
both = pytest.mark.parametrize("format", ["mp4", "webm"])


def sprite(repeat=0):
    frames = {n: Frame.standing(n, Rect(11 * n, 0, 11, 9)) for n in range(3)}
    steps = tuple(Step(n, duration) for n, duration in enumerate(DURATIONS))
    return Document(Sheet.of(ART, None), frames=frames, animations=(Animation("a", steps, repeat=repeat),))


def video(format, repeat=0, **settings):
    (content,) = exported(sprite(repeat), f"a.{format}", format, **settings).files.values()
    return content


@both
@pytest.mark.parametrize(("repeat", "plays"), [(0, 5), (1, 1), (2, 2)])
def test_timing_is_exact_and_a_loop_lasts_a_few_seconds(format, repeat, plays):
    edges = np.cumsum([0, *DURATIONS * plays]).astype(float)
    with av.open(BytesIO(video(format, repeat))) as container:
        times = [frame.time for frame in container.decode(video=0)]
        assert np.allclose(times, edges[:-1], rtol=0, atol=1e-9 if format == "mp4" else 0.00051)
        assert abs(container.duration / 1e6 - edges[-1]) < 0.0011


@both
def test_every_pixel_of_every_repeat_is_crisp(format, tmp_path):
    (path := tmp_path / f"a.{format}").write_bytes(video(format, enlarge_to=100))
    back = read_files([path], Progress()).document
    assert len(back.frames) == 15
    for number, step in enumerate(back.animations[0].steps):
        wanted = ART[:, 11 * (number % 3) :][:, :11].repeat(8, 0).repeat(8, 1).astype(int)
        if format == "mp4":
            wanted[wanted[..., 3] == 0] = 128, 128, 128, 255
        error = np.abs(cut_out(back, back.frames[step.frame].rect).stored - wanted)
        assert error.mean() < 2 and error.max() < 30 and abs(step.duration - DURATIONS[number % 3]) <= 0.001


@both
def test_the_same_input_gives_the_same_bytes(format):
    assert video(format, enlarge_to=200) == video(format, enlarge_to=200)


@both
@pytest.mark.parametrize(
    ("more", "size"), [([], (660, 180)), (["--scale", "1"], (34, 10)), (["--scale", "3"], (100, 28))]
)
def test_it_is_enlarged_unless_scaled_and_has_even_sides(format, more, size, tmp_path):
    Image.fromarray(ART).save(tmp_path / "a.png")
    assert main(["export", str(tmp_path / "a.png"), "--whole", "-o", str(tmp_path / f"a.{format}"), *more]) == 0
    with av.open(tmp_path / f"a.{format}") as container:
        assert next(container.decode(video=0)).to_image().size == size
