import numpy as np
import pytest

from core.analysis.recoloured_copy import find_recolouring
from core.base.errors import UserError
from core.base.progress import Progress
from tests.core.sheets import COLOURS, KINDS, picture, varied

R, G, B = (COLOURS[letter][:3] for letter in "rgb")
CHANGES = {G: R, R: (250, 220, 10)}


def copy_of(document, id, scale=1, ground=(0, 0, 0, 0), changes=CHANGES):
    own = picture(document, document.frames[id].rect)
    copy = np.full((own.shape[0] + 9, own.shape[1] + 4, 4), ground, np.uint8)
    for y, x in np.argwhere(own[..., 3]).tolist():
        colour = tuple(own[y, x, :3].tolist())
        copy[y + 7, x + 1] = *changes.get(colour, colour), 255
    return copy.repeat(scale, 0).repeat(scale, 1)


@pytest.mark.parametrize(("scale", "ground"), [(1, (0, 0, 0, 0)), (3, (0, 255, 255, 255))])
@pytest.mark.parametrize(("indexed", "rule"), [kind for kind in KINDS if kind[1] != "outside"])
def test_the_frame_and_its_colours_are_found(indexed, rule, scale, ground):
    document = varied(scale, indexed, rule)
    for id in document.frames:
        found = find_recolouring(document, copy_of(document, id, scale, ground), Progress())
        assert (dict(found.colours), found.frame, found.missed) == (CHANGES, id, 0)


def test_a_stray_pixel_is_counted():
    document = varied(0, False, "alpha")
    copy = copy_of(document, 2)
    copy[tuple(np.argwhere((copy[..., :3] == CHANGES[R]).all(2))[0])] = 1, 2, 3, 255
    found = find_recolouring(document, copy, Progress())
    assert (dict(found.colours), found.missed) == (CHANGES, 1)


def test_what_is_no_recolouring_is_refused():
    document = varied(0, False, "alpha")
    reshaped, noisy = copy_of(document, 2), copy_of(document, 2)
    reshaped[0, 0] = 255
    noisy[..., :3] = np.random.default_rng(0).integers(0, 256, noisy[..., :3].shape)
    cases = {"shape of no": reshaped, "redrawn": noisy, "blank": noisy * 0, "same": copy_of(document, 2, changes={})}
    for message, copy in cases.items():
        with pytest.raises(UserError, match=message):
            find_recolouring(document, copy, Progress())
