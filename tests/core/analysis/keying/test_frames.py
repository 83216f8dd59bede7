import numpy as np
import pytest
from PIL import Image

from core.base.progress import Progress
from core.compositor.cutout import cut_out
from core.importers.opening import OpenOptions, open_document
from core.model.transparency import Key, OwnAlpha
from tests.core.analysis.keying.test_detect import TEAL, filled
from tests.core.analysis.slicing import drawings

RNG = np.random.default_rng(0)
FIGURES = [np.pad(frame, [(3, 0), (3, 3), (0, 0)]) for frame in drawings.walker(RNG, 32, 32, 6)]
SIZE = 38, 35


def over(ground, figure):
    return np.where(figure[..., 3:], figure, ground)


@pytest.fixture(params=[".gif", ".apng", ".png", ".bmp"])
def open_frames(request, tmp_path):
    """Saves the frames as one animated file, or as a sequence, and opens that."""

    def opened(frames, **options):
        first, *others = images = [Image.fromarray(frame).convert("RGB") for frame in frames]
        if request.param in (".gif", ".apng"):
            first.save(path := tmp_path / f"run{request.param}", save_all=True, append_images=others, duration=100)
        else:
            for number, image in enumerate(images):
                image.save(tmp_path / f"run_{number}{request.param}")
            path = tmp_path
        return open_document([path], OpenOptions(**options), Progress()).document

    return opened


def test_the_ground_round_a_figure_is_keyed_though_the_first_frame_is_blank(open_frames):
    frames = [filled(SIZE, TEAL), *(over(filled(SIZE, TEAL), figure) for figure in FIGURES)]
    document = open_frames(frames)
    assert document.transparency == Key.of(TEAL)
    assert np.array_equal(cut_out(document, list(document.frames.values())[1].rect).ink, FIGURES[0][..., 3] > 0)
    assert open_frames(frames, key="none").transparency == OwnAlpha()


def test_a_scene_keeps_its_sky(open_frames):
    landscape = filled(SIZE, (120, 180, 255), ((0, 29, 38, 6), (60, 140, 40)))
    assert open_frames([over(landscape, figure) for figure in FIGURES]).transparency == OwnAlpha()


def test_a_scene_keeps_its_black_border(open_frames):
    framed = filled(SIZE, (0, 0, 0), ((2, 2, 34, 31), (120, 180, 255)))
    frames = [over(framed, np.roll(figure, -2, 0)) for figure in FIGURES]
    assert open_frames(frames).transparency == OwnAlpha()


def test_a_tile_of_rippling_water_keeps_its_blue(open_frames):
    ripples = [[((x + shift, y, 4, 1), (200, 230, 255)) for x, y in ((2, 3), (7, 7), (3, 12))] for shift in range(4)]
    assert open_frames([filled((16, 16), (30, 80, 200), *each) for each in ripples]).transparency == OwnAlpha()


def test_sparks_on_magenta_are_keyed(open_frames):
    frames = [filled((16, 16), (255, 0, 255), ((x, 4, 1, 1), TEAL), ((3, x, 1, 1), TEAL)) for x in range(6, 10)]
    assert open_frames(frames).transparency == Key.of((255, 0, 255))
