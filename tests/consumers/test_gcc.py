"""gcc compiles the C header into a program whose AND/OR blit is the compositor's."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from core.base.files import write_files
from core.compositor.buffers import opaque_buffer
from core.compositor.draw import Batch, draw_batch
from core.compositor.frame_sprites import FrameSprites
from core.imaging.pixels import as_rgba
from core.model.blit import Blit, BlitMode, Convention
from core.model.export_job import Depth
from core.model.sheet import Sheet
from tests.core.exporters.samples import REACH, exported, in_order, keyed_document

pytestmark = pytest.mark.skipif(not shutil.which("gcc"), reason="gcc is not installed")

GCC = ["gcc", "-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror"]
AWKWARD_NAMES = ['*/ "é歩" ??/ \\', "3 walk", "3-walk"]


def with_a_palette(document):
    pixels = document.sheet.layers[0].plane.read()
    colours, indices = np.unique(pixels.reshape(-1, 4), axis=0, return_inverse=True)
    palette = tuple(map(tuple, colours.tolist()))
    return document.but(sheet=Sheet.of(indices.reshape(pixels.shape[:2]).astype(np.uint8), palette))


def as_pixels(rgb, depth):
    red, green, blue = np.moveaxis(np.asarray(rgb, np.int64)[..., :3], -1, 0)
    return (
        red // 8 * 2048 + green // 4 * 32 + blue // 8
        if depth is Depth.RGB565
        else red << 24 | green << 16 | blue << 8 | 255
    )


def composed(document, step, convention, screen):
    sprites, frame, buffer = FrameSprites(document), document.frames[step.frame], opaque_buffer(screen)
    number = sprites.number(frame.rect, Blit(BlitMode.MASK, convention), step.flip_x, step.flip_y)
    x, y = step.place(frame).moved(REACH, REACH).origin
    draw_batch(buffer, Batch(sprites.bank, np.array([x]), np.array([y]), np.array([number])))
    return as_rgba(buffer)[..., 2::-1]


@pytest.mark.parametrize("convention", Convention)
@pytest.mark.parametrize("depth", [Depth.INDEXED, Depth.RGB565, Depth.RGBA])
def test_the_compiled_blit_equals_the_compositors(depth, convention, tmp_path):
    document = with_a_palette(keyed_document(len(depth)))
    named = zip(document.animations, AWKWARD_NAMES, strict=True)
    document = document.but(animations=tuple(animation.but(name=name) for animation, name in named))
    settings = {"depth": depth, "convention": convention, "trim": convention is Convention.OR_AND}
    write_files(exported(document, tmp_path / "hero.h", "c-header", **settings).files.items())
    indexed, pattern = depth is Depth.INDEXED, np.array(document.sheet.palette[5:7], np.uint8)
    source = Path(__file__).with_name("blit.c")
    subprocess.run([*GCC, *["-DINDEXED"] * indexed, "-I", tmp_path, source, "-o", tmp_path / "blit"], check=True)
    arguments = map(str, (5, 6) if indexed else as_pixels(pattern, depth))
    printed = subprocess.run([tmp_path / "blit", *arguments], check=True, capture_output=True).stdout.decode()

    screen = pattern[(np.arange(4 * REACH**2) % 3 == 0).astype(int)].reshape(2 * REACH, 2 * REACH, 4)
    steps = [(each.name, step) for each in document.animations for step in in_order(each.steps, each.direction)]
    for (name, step), line in zip(steps, printed.splitlines(), strict=True):
        animation, event, ms, pixels = line.split("\t")
        assert (animation, event) == (name, step.event) and abs(int(ms) - step.duration * 1000) <= 1
        expected = as_pixels(composed(document, step, convention, screen), depth)
        assert list(map(int, pixels.split())) == expected.ravel().tolist()


@pytest.mark.parametrize("name", ["8 ball.h", "歩.h", "int.h"])
def test_any_file_name_gives_a_header_that_compiles_even_with_no_animations(name, tmp_path):
    (content,) = exported(keyed_document(0).but(animations=()), name, "c-header").files.values()
    (tmp_path / "a.h").write_bytes(content)
    (tmp_path / "a.c").write_text('#include "a.h"\n#include "a.h"\n')
    subprocess.run([*GCC, "-fsyntax-only", tmp_path / "a.c"], check=True)


def test_headers_with_names_in_any_script_go_into_one_program(tmp_path):
    stems = ["герой", "враг", "かめ", "がめ", "héros", "größe", "grüße"]
    document = keyed_document(1)
    document = document.but(animations=(document.animations[0].but(name="歩"), document.animations[1].but(name="跳")))
    for stem in stems:
        write_files(exported(document, tmp_path / f"{stem}.h", "c-header").files.items())
    lines = ["#define HEROS_H", *(f'#include "{stem}.h"' for stem in stems)]
    lines.append("int a[HEROS_PLAY_U8DF3 * U304B_U3081_FRAME_COUNT * U304C_U3081_FRAME_COUNT];")
    (tmp_path / "main.c").write_text("\n".join(lines) + "\n", "utf-8")
    subprocess.run([*GCC, "-fsyntax-only", tmp_path / "main.c"], check=True)


def test_a_header_whose_identifiers_clash_is_not_skipped_in_silence(tmp_path):
    for stem in ("a-b", "a_b"):
        write_files(exported(keyed_document(1), tmp_path / f"{stem}.h", "c-header").files.items())
    (tmp_path / "main.c").write_text('#include "a-b.h"\n#include "a_b.h"\n')
    assert b"a_b_frames" in subprocess.run([*GCC, "-fsyntax-only", tmp_path / "main.c"], capture_output=True).stderr
