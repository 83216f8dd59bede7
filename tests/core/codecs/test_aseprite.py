import struct

import pytest

from core.base.errors import UserError
from core.base.progress import Progress
from core.codecs.aseprite.decoder import decode
from core.codecs.aseprite.encoder import encode
from tests.core.codecs.aseprite_samples import PROPERTIES, every_chunk, note
from tests.core.importers.samples import ase_cel, ase_chunk, ase_layer, ase_link, aseprite, noise


@pytest.mark.parametrize("bits", [8, 16, 32])
def test_a_file_comes_back_byte_for_byte(bits):
    content = every_chunk(bits, (2, 1), palette_changes=True)
    assert encode(decode(content, Progress())) == content


def test_user_data_goes_to_what_it_follows():
    sprite = decode(every_chunk(), Progress())
    owners = sprite, sprite.tags[1], sprite.layers[2], sprite.slices[0], sprite.frames[0].cels[2]
    assert [owner.user_data.text for owner in owners] == ["sprite", "on foot", "skin", "stretch me", "event:step"]
    assert [data.text for data in sprite.tilesets[0].user_data] == ["tiles", None, "grass"]
    assert (sprite.user_data.tail, sprite.frames[0].palette.names) == (PROPERTIES, {1: "blood"})


def test_a_name_that_is_not_utf_8_and_unknown_fields_come_back():
    content = aseprite(
        (1, 1), [[ase_chunk(0x2004, struct.pack("<HHH4sHB3s", 3, 0, 0, b"size", 0, 9, b"new") + b"\1\0\xffend")]]
    )
    assert encode(decode(content, Progress())) == content


def test_a_link_at_another_place_is_a_copy():
    frames = [[ase_layer("a"), ase_cel(0, noise(1, 1, 1))], [ase_link(0, 0), note("late")], [ase_link(0, 1)]]
    cels = [frame.cels[0] for frame in decode(aseprite((2, 2), [*frames, [ase_link(0, 0, (1, 0))]]), Progress()).frames]
    assert [cel.link for cel in cels] == [None, 0, 0, None]
    assert cels[0].user_data.text == cels[3].user_data.text == "late"


def test_a_palette_of_millions_is_refused():
    with pytest.raises(UserError, match="palettes are past the limit"):
        decode(aseprite((1, 1), [[ase_chunk(0x2019, struct.pack("<III8x", 2**31, 1, 0))]]), Progress())
