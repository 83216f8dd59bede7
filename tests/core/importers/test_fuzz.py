"""Damaged files open or are refused; nothing else may happen. Set FUZZ_ROUNDS for a longer run."""

import os
import random
import re
import struct
from contextlib import suppress

import numpy as np
import pytest
from PIL import Image

from core.base.errors import FileError, UserError
from core.base.progress import Progress
from core.exporters.writers.aseprite import encode_document
from core.importers.loom.validation import validate_document
from core.importers.reading import read_files
from tests.core.codecs import psd_samples
from tests.core.codecs.aseprite_samples import every_chunk
from tests.core.importers import samples
from tests.core.importers.layered import samples as layered
from tests.core.importers.samples import ase_cel, ase_layer, noise, saved

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 150))
PALETTE = [(number * 60, 9, 9, 255 * (number > 0)) for number in range(4)]
INDICES = noise(1, 6, 5)[..., 0] % 4
TOKENS = [
    "-1",
    "0",
    "1e999",
    "NaN",
    "65535",
    "9" * 30,
    "0.5",
    '""',
    "null",
    "[]",
    "{}",
    "true",
    '"\\ud800"',
    '"\\u0000"',
]


def aseprite(bits):
    pixels = INDICES if bits == 8 else noise(1, 6, 5, solid=False)[..., : bits // 8]
    first = [
        samples.ase_palette(PALETTE),
        samples.ase_tileset(np.stack([pixels[:2, :2]] * 2)),
        ase_layer("a"),
        ase_layer("g", kind=1, opacity=200),
        ase_layer("b", level=1, blend=3 * (bits == 32)),
        ase_layer("map", kind=2),
        samples.ase_tags(("walk", 0, 1, 2, 3)),
        samples.ase_slice("hit", (0, 1, 1, 2, 2, 1, 1)),
        ase_cel(0, pixels),
        samples.ase_user_data("event:step"),
        ase_cel(2, pixels, (1, 1), z_index=-(bits == 32)),
        samples.ase_tilemap(3, np.ones((2, 2))),
    ]
    return samples.aseprite((6, 5), [first, [samples.ase_link(0, 0)]], bits, flags=3 if bits == 32 else 1)


def photoshop(**options):
    pixels = noise(1, 6, 5, solid=False)
    return psd_samples.psd(psd_samples.on_white(pixels), layers=[(pixels, True)], transparent=True, **options)


def tagged_json(folder):
    saved(noise(1, 8, 8), folder / "a.png")
    meta = (
        '"image": "a.png", "size": {"w": 8, "h": 8}, "related_multi_packs": ["a.json"],'
        '"frameTags": [{"name": "a", "from": 0, "to": 1, "direction": "pingpong", "repeat": "3"}],'
        '"layers": [{"cels": [{"frame": 1, "data": "event:x"}]}],'
        '"slices": [{"name": "s", "keys": [{"frame": 0, "bounds": BOX, "pivot": {"x": 1, "y": 1}}]}]'
    )
    frame = '{"frame": BOX, "duration": 50, "pivot": {"x": 0.5, "y": 1}, "event": "e"}'
    text = f'{{"frames": {{"a": {frame}, "b": {frame}}}, "animations": {{"c": ["a"]}}, "meta": {{{meta}}}}}'
    return written(folder / "a.json", text.replace("BOX", '{"x": 0, "y": 0, "w": 4, "h": 4}').encode())


def animation(path):
    first, *rest = (Image.fromarray(np.array(PALETTE, np.uint8)[np.roll(INDICES, shift)]) for shift in range(3))
    first.save(path, save_all=True, append_images=rest, duration=40, loop=2, disposal=[0, 2, 3])
    return path


def written(path, content):
    path.write_bytes(content)
    return path


APNG = samples.apng((6, 5), [(INDICES, 0, 0, (1, 60), 1, 0), (INDICES[:2, :2], 1, 1, (1, 0), 2, 1)], PALETTE)
RUNS = samples.bmp(3, 2, 4, bytes([3, 0x12, 0, 0, 0, 3, 0x10, 0x10, 0, 2, 0, 0, 0, 1]), 2, bytes(16), 4)
FIELDS = samples.bmp(2, 2, 16, bytes(range(8)), 3, struct.pack("<3I", 0xF800, 0x7E0, 0x1F))
SEEDS = {
    **{f"aseprite {bits}": lambda f, bits=bits: written(f / "a.ase", aseprite(bits)) for bits in (8, 16, 32)},
    **{f"all chunks {bits}": lambda f, bits=bits: written(f / "a.ase", every_chunk(bits)) for bits in (8, 32)},
    **{kind: lambda f, kind=kind: samples.packed_atlas(f, kind, count=2)[0] for kind in samples.ATLAS_KINDS},
    **{f"indexed {s}": lambda f, s=s: saved(INDICES, f / f"a.{s}", PALETTE) for s in ("png", "bmp", "tga", "pcx")},
    **{
        s: lambda f, s=s: saved(noise(1, 6, 5)[..., :3], f / f"a.{s}")
        for s in ("png", "bmp", "qoi", "jpg", "ppm", "tif")
    },
    **{s: lambda f, s=s: animation(f / f"a.{s}") for s in ("gif", "webp")},
    "psd": lambda folder: written(folder / "a.psd", photoshop(runs=True)),
    "psb of layers": lambda f: written(f / "a.psb", photoshop(large=True, resources=psd_samples.NO_FLATTENED_PICTURE)),
    "psd of groups": lambda folder: layered.every_psd_feature(folder / "a.psd"),
    "openraster": lambda folder: layered.every_ora_feature(folder / "a.ora"),
    "pixelorama": lambda folder: layered.pxo(folder / "a.pxo"),
    "pixelorama 0.x": lambda folder: layered.pxo(folder / "a.pxo", "compressed"),
    "piskel": lambda folder: layered.piskel(folder / "a.piskel"),
    "cocos": lambda folder: layered.cocos(folder / "a.plist", 3),
    "binary cocos": lambda folder: layered.cocos(folder / "a.plist", 2, binary=True),
    "tagged json": tagged_json,
    "apng": lambda folder: written(folder / "a.png", APNG),
    "bmp runs": lambda folder: written(folder / "a.bmp", RUNS),
    "bmp fields": lambda folder: written(folder / "a.bmp", FIELDS),
}


def damaged(content, rng, is_text):
    if content.startswith(b"PK") and rng.random() < 0.8:  # inside the archive, or it would never get past the checksum
        members = layered.unzipped(content)
        name = rng.choice([*members, *[name for name in members if name.endswith((".json", ".xml"))] * 6])
        return layered.zipped(members | {name: damaged(members[name], rng, name.endswith((".json", ".xml")))})
    data = bytearray(content)
    for _ in range(rng.choice((1, 1, 2, 4))):
        at, how = rng.randrange(len(data) or 1), rng.random()
        if is_text and how < 0.7 and (values := list(re.finditer(rb'-?[\d.]+|"[^"]*"|true|false', data))):
            data[slice(*rng.choice(values).span())] = rng.choice(TOKENS).encode()
        elif how < 0.8:
            patch = rng.choice((rng.randbytes(1), rng.randbytes(1), b"\0", b"\1", b"\xff\xff", b"\xff\xff\xff\x7f"))
            data[at : at + len(patch)] = patch
        elif how < 0.95:
            data[at : at + rng.randrange(20)] = data[rng.randrange(len(data) or 1) :][: rng.randrange(20)]
        else:
            del data[at:]
    return with_right_checksums(bytes(data)) if data.startswith(b"\x89PNG") else bytes(data)


def with_right_checksums(data):
    """Or the damage would never get past them."""
    repaired, at = data[:8], 8
    while at + 12 <= len(data) and (end := at + 8 + int.from_bytes(data[at : at + 4], "big")) + 4 <= len(data):
        repaired, at = repaired + samples.png_chunk(data[at + 4 : at + 8], data[at + 8 : end]), end + 4
    return repaired + data[at:]


@pytest.mark.filterwarnings("error::RuntimeWarning", "ignore::UserWarning")
@pytest.mark.parametrize("kind", SEEDS)
def test_damage_gives_a_sound_document_or_a_refusal(tmp_path, kind):
    path, rng = SEEDS[kind](tmp_path), random.Random(kind)
    content, refused = path.read_bytes(), 0
    read_files([path], Progress())
    for _ in range(ROUNDS):
        path.write_bytes(damaged(content, rng, path.suffix in (".json", ".xml", ".atlas", ".piskel", ".plist")))
        try:
            document = read_files([path], Progress()).document
        except FileError as error:
            assert path.name in str(error) and len(str(error)) < 700
            refused += 1
        else:
            validate_document(document)
            if document.carried:
                with suppress(UserError):
                    encode_document(document, Progress())
    assert 0 < refused < ROUNDS
