import shutil
import subprocess
from itertools import product

import numpy as np
import pytest

from core.base.errors import UserError
from core.model.animation import Animation
from core.model.blit import Convention
from core.model.export_job import BitOrder, MaskTarget, Packing, PictureBits
from tests.core.exporters.samples import exported, keyed_document, seen, strip_of

SHADES = np.array([(255, 255, 255, 0), (0, 0, 0, 255), (255, 255, 255, 255)], np.uint8)  # clear, black, white


def packed(document, name="a.bin", **settings):
    [content] = exported(document, name, "packed-mask", **settings).files.values()
    return content


@pytest.mark.parametrize(
    ("packing", "order", "picture", "convention"), list(product(Packing, BitOrder, PictureBits, Convention))
)
def test_each_pixel_is_the_bit_that_the_options_say(packing, order, picture, convention):
    count, h, w = 3, 11, 13
    shades = np.random.default_rng(1).integers(0, 3, (count, h, w))
    data = packed(
        strip_of(list(SHADES[shades])), packing=packing, bit_order=order, picture=picture, convention=convention
    )
    length = 2 * (h if packing is Packing.ROWS else w)
    assert len(data) == count * length * (1 if picture is PictureBits.NONE else 2)
    pictures, masks = (data[::2], data[1::2]) if picture is PictureBits.INTERLEAVED else (data, data[-count * length :])
    for (frame, y, x), shade in np.ndenumerate(shades):
        byte, bit = (y * 2 + x // 8, x % 8) if packing is Packing.ROWS else (y // 8 * w + x, y % 8)
        light, mask = (
            each[frame * length + byte] >> (bit if order is BitOrder.LOW_FIRST else 7 - bit) & 1
            for each in (pictures, masks)
        )
        assert mask == ((shade == 0) == (convention is Convention.AND_OR))
        for behind in (0, 1) if picture is not PictureBits.NONE else ():
            drawn = behind & mask | light if convention is Convention.AND_OR else (behind | mask) & light
            assert drawn == (behind, 0, 1)[shade]


def test_an_arduboy_sprite_has_its_size_and_whole_bands():
    document = strip_of([SHADES[np.array([[2, 0], [1, 2], [0, 1]])]])
    assert list(packed(document, target=MaskTarget.ARDUBOY)) == [2, 8, 0b001, 0b011, 0b010, 0b110]
    assert list(packed(document, target=MaskTarget.ARDUBOY, picture=PictureBits.SEPARATE)) == [2, 8, 1, 2, 3, 6]
    assert list(packed(document, target=MaskTarget.ARDUBOY, picture=PictureBits.NONE)) == [3, 6]


@pytest.mark.parametrize(("count", "h", "w"), [(1, 8, 256), (1, 249, 8), (257, 8, 1)])
def test_what_an_arduboy_cannot_count_is_refused(count, h, w):
    with pytest.raises(UserError, match="an Arduboy sprite"):
        packed(strip_of([SHADES[np.ones((h, w), int)]] * count), target=MaskTarget.ARDUBOY)


PROGRAM = """
#include <stdio.h>
#include "2 héros.h"
#define N(name) sprite_2_heros_##name
#define C(name) SPRITE_2_HEROS_##name
int main(void) {
  printf("%d %d %d %d\\n", N(bits)[0], N(bits)[1], C(PIVOT_X), C(PIVOT_Y));
  for (unsigned step = 0; step < sizeof N(play_int_u6b69); step++)
    for (int y = 0; y < C(HEIGHT); y++)
      for (int x = 0; x < C(WIDTH); x++)
        putchar(48 + (N(bits)[3 + N(play_int_u6b69)[step] * C(FRAME_BYTES) + 2 * (y / 8 * C(WIDTH) + x)] >> y % 8 & 1));
}
"""


@pytest.mark.skipif(not shutil.which("cc"), reason="there is no C compiler")
def test_the_header_compiles_whatever_the_names_and_frames_stand_on_one_pivot(tmp_path):
    document = keyed_document(3)
    steps = tuple(step.but(offset=type(step.offset)(0, 0)) for step in document.animations[1].steps)
    names = ("int */ 歩", "INT 歩", "")
    document = document.but(animations=tuple(Animation(name, steps) for name in names))
    (tmp_path / "avr").mkdir()
    (tmp_path / "avr/pgmspace.h").write_text("#define PROGMEM\n")
    (tmp_path / "2 héros.h").write_bytes(packed(document, "2 héros.h", target=MaskTarget.ARDUBOY))
    (tmp_path / "main.c").write_text(PROGRAM)
    subprocess.run(["cc", "-std=c99", "-Wall", "-Werror", "-I.", "main.c"], cwd=tmp_path, check=True)
    sizes, bits = subprocess.check_output([tmp_path / "a.out"], text=True).splitlines()
    w, h, x, y = map(int, sizes.split())
    for step, mask in zip(steps, np.array(list(bits), int).reshape(-1, h, w), strict=True):
        assert np.array_equal(np.argwhere(mask) - (y, x), np.argwhere(seen(document, step)[..., 3]) - 30)
