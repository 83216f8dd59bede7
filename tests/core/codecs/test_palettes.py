from random import Random

import pytest
from PIL import GimpPaletteFile

from core.base.errors import FileError
from core.codecs.palettes import MAX_COLOURS, read_palette, write_palette

TWO = ((255, 136, 0, 255), (1, 2, 3, 255))
SAMPLES = {
    "a.gpl": "GIMP Palette\nName: Café\nColumns: 2\n# warm\n255 136   0\tOrange 2\n  1   2   3\n",
    "a.pal": "JASC-PAL\n0100\n2\n255 136 0\n1 2 3\n",
    "a.hex": "ff8800\n010203\n",
    "a.txt": ";paint.net Palette File\nFFFF8800\nFF010203\n",
    "bare.txt": "FFFF8800\nFF010203\n",
    "list.txt": '"#F80", 0x010203',
}
SAVED_AS = {
    "as it is": str.encode,
    "BOM and CRLF": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "old Mac": lambda text: text.replace("\n", "\r").encode(),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "blank lines": lambda text: ("\n" + text.replace("\n", " \n\n")).encode(),
    "lower case": lambda text: text.lower().encode(),
}


@pytest.mark.parametrize("way", SAVED_AS)
@pytest.mark.parametrize("name", SAMPLES)
def test_palettes_as_people_save_them(name, way, tmp_path):
    (path := tmp_path / name.upper()).write_bytes(SAVED_AS[way](SAMPLES[name]))
    assert read_palette(path) == TWO


@pytest.mark.parametrize("suffix", [".gpl", ".pal", ".HEX"])
def test_what_is_written_reads_back_with_its_twins_and_alpha(suffix, tmp_path):
    for colours in (TWO + TWO, (*TWO, (9, 8, 7, 6), (0, 0, 0, 0)), ((255, 9, 9, 9),)):
        write_palette(path := tmp_path / f"two\nlines{suffix}", colours)
        assert read_palette(path) == colours


def test_pillow_reads_our_gpl(tmp_path):
    write_palette(tmp_path / "a.gpl", TWO)
    with (tmp_path / "a.gpl").open("rb") as file:
        assert GimpPaletteFile.GimpPaletteFile(file).getpalette()[0][:6] == bytes([255, 136, 0, 1, 2, 3])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no colours"),
        (b"GIMP Palette\n1 2 300\n", "line 2"),
        (b"JASC-PAL\n0100\n3\n1 2 3\n", "cut short"),
        (b"ff8800\nff88\n", "line 2"),
        ("ff8800".encode("utf-16"), "not UTF-8"),
        (b"ff8800\n" * (MAX_COLOURS + 1), "limit"),
        (b" " * 2**21, "too large"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_palette_is_refused_by_name_and_cause(content, cause, tmp_path):
    (path := tmp_path / "bad.gpl").write_bytes(content)
    with pytest.raises(FileError, match=f"bad.gpl: .*{cause}"):
        read_palette(path)


def test_damaged_palettes_give_colours_or_a_refusal(tmp_path):
    random, path, outcomes = Random(0), tmp_path / "fuzzed.pal", set()
    scraps = [b"", b"\n", b"-1", b"9" * 5000, b"#", b":", b"\xff", b"\0", b"Channels: RGBA\n", "²٣".encode(), b" 7"]
    for _ in range(1000):
        content = bytearray(random.choice(list(SAMPLES.values())).encode())
        for _ in range(random.randint(1, 4)):
            at = random.randrange(len(content) + 1)
            content[at : at + random.randrange(4)] = random.choice([*scraps, random.randbytes(2)])
        path.write_bytes(content)
        try:
            colours = read_palette(path)
        except FileError as error:
            outcomes.add("refused")
            assert len(error.cause) < 200
        else:
            outcomes.add("read")
            assert colours
            assert all(len(bytes(colour)) == 4 for colour in colours)
    assert outcomes == {"read", "refused"}


def test_eight_hex_digits_end_in_alpha_unless_every_colour_starts_with_ff(tmp_path):
    (path := tmp_path / "a.hex").write_text("10203080\nff000040\n")
    assert list(read_palette(path)) == [(16, 32, 48, 128), (255, 0, 0, 64)]


def test_a_channel_of_256_is_refused(tmp_path):
    (path := tmp_path / "a.gpl").write_text("GIMP Palette\n0 256 0\n")
    with pytest.raises(FileError, match="from 0 to 255"):
        read_palette(path)
