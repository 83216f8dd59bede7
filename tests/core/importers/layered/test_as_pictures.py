"""Where a picture is wanted, a layered file gives its look."""

import numpy as np
import pytest

from core.importers.images import read_rgba
from core.model.transparency import Key
from tests.core.importers.layered.samples import (
    A,
    B,
    C,
    cocos,
    data_url,
    flat,
    look,
    near,
    ora,
    over,
    piskel,
    placed,
    png,
    psd,
    psd_layer,
    pxo,
)
from tests.core.importers.samples import opened


def layered(path, *pictures):
    """Bottom first."""
    size = pictures[0].shape[1::-1]
    if path.suffix == ".psd":
        return psd(path, [part for pixels in pictures for part in psd_layer("art", pixels)], over(*pictures))
    if path.suffix == ".piskel":
        return piskel(path, [{"frameCount": 1, "base64PNG": data_url(pixels)} for pixels in pictures], size=size)
    named = {f"p{number}": pixels for number, pixels in enumerate(pictures)}
    return ora(path, "".join(f'<layer src="{name}.png"/>' for name in reversed(named)), size, **named)


@pytest.mark.parametrize("key", [None, "corner"])
@pytest.mark.parametrize("suffix", [".psd", ".ora", ".piskel"])
def test_one_canvas_is_keyed_and_cut_as_a_flat_one_is(tmp_path, suffix, key):
    figures = over(*(placed(art, 5 + 16 * n, 5, 48, 16) for n, art in enumerate([A, B, C])))
    pictures = flat((255, 255, 255), 48, 16), flat((255, 0, 255), 48, 16), figures
    (tmp_path / "a.png").write_bytes(png(over(*pictures)))
    imported, plain = opened(layered(tmp_path / f"a{suffix}", *pictures), key=key), opened(tmp_path / "a.png").document
    document = imported.document
    assert document.transparency == Key.of((255, 0, 255)) and "Hidden" in imported.notes[0]
    assert len(document.sheet.layers) == len(document.frames) == 3 and document.frames == plain.frames
    assert near(look(document), figures, 0)


@pytest.mark.parametrize("suffix", [".psd", ".ora"])
def test_a_series_a_page_and_a_mask(tmp_path, suffix):
    dot = placed(C[:2, :2], 1, 1)
    paths = [layered(tmp_path / f"walk_{n}{suffix}", ground, dot) for n, ground in enumerate([A, B])]
    assert near(look(opened(*paths, key="none").document, 1), over(B, dot), 0)

    layered(tmp_path / f"page{suffix}", flat((1, 2, 3), 9, 9), placed(A, 2, 1, 9, 9))
    atlas = cocos(tmp_path / "a.plist", 1, page=B, metadata={"textureFileName": f"page{suffix}"})
    assert near(look(opened(atlas).document, 0), placed(A, 3, 1, 10, 8), 0)

    mask = layered(tmp_path / f"m{suffix}", flat((255, 255, 255)), placed(flat((0, 0, 0), 2, 2), 1, 1))
    assert np.array_equal(look(opened(paths[0], mask=mask, whole=True).document), dot)


def test_a_background_is_the_first_frame(tmp_path):
    assert near(read_rgba(pxo(tmp_path / "a.pxo")), over(A, placed(B[:2, :2], 1, 1)), 0)
