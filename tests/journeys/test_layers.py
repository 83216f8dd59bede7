"""An Aseprite file is opened, edited and saved in place. Its bytes are read here by the specification alone."""

import struct
import zlib

import numpy as np

from tests.core.importers import samples as ase
from tests.core.sheets import picture
from tests.journeys.painter import choose_colour
from tests.journeys.timeline_hands import Hands

SIDE, CEL, USER_DATA = 16, 0x2005, 0x2020
BODY, SHADE, HAT = 0, 2, 3  # the file's layers; 1 is their group
PAINT = (250, 10, 120)


def block(seed, width=4, height=4):
    return np.dstack(
        [np.random.default_rng(seed).integers(0, 200, (height, width, 3)), np.full((height, width), 255)]
    ).astype(np.uint8)


def write_hero(path):
    head = [
        ase.ase_palette([(0, 0, 0, 255), (9, 9, 9, 255)]),
        ase.ase_tags(("walk", 0, 2, 0, 0)),
        ase.ase_layer("body"),
        ase.ase_user_data("by the left"),
        ase.ase_layer("head", kind=1),
        ase.ase_layer("shade", level=1, blend=1, opacity=128),
        ase.ase_layer("hat", level=1),
        ase.ase_slice("hurt", (0, 2, 2, 8, 9), (2, 3, 2, 8, 9)),
        ase.ase_chunk(0x7777, b"from a later version"),
    ]
    frames = [
        [*head, ase.ase_cel(BODY, block(0, 8, 8), (-2, 6)), ase.ase_cel(HAT, block(9), (6, 1))],
        [
            ase.ase_cel(BODY, block(1, 8, 8), (4, 6), opacity=200),
            ase.ase_user_data("event:step"),
            ase.ase_link(HAT, 0, (6, 1)),
        ],
        [
            ase.ase_cel(BODY, block(2, 8, 8), (5, 6)),
            ase.ase_cel(SHADE, block(5), (6, 8), z_index=1),
            ase.ase_link(HAT, 0, (6, 1)),
        ],
    ]
    path.write_bytes(ase.aseprite((SIDE, SIDE), frames, durations=[100, 120, 140]))
    return path


def contents(path):
    """The header, each frame's duration, each cel by frame and layer, and every other chunk."""
    data, at, durations, cels, others = path.read_bytes(), 128, [], {}, []
    for frame in range(struct.unpack_from("<H", data, 6)[0]):
        length, _, _, duration = struct.unpack_from("<IHHH", data, at)
        end, at = at + length, at + 16
        durations.append(duration)
        while at < end:
            length, kind = struct.unpack_from("<IH", data, at)
            body, at = data[at + 6 : at + length], at + length
            if kind == CEL:
                layer, *fields = struct.unpack_from("<HhhBHh", body)
                cels[frame, layer] = (*fields, body[16:20], body[20:] and zlib.decompress(body[20:]))
            elif kind != USER_DATA or body[0]:
                others.append((frame, kind, body))
    return data[4:18], durations, cels, sorted(others)


def test_a_linked_cel_is_painted_art_leaves_its_frame_and_returns_and_all_else_is_written_back_unchanged(
    artist, tmp_path
):
    path = write_hero(tmp_path / "hero.aseprite")
    header, durations, cels, others = contents(path)
    artist.drop(path)
    assert artist.document.sheet.paths == ["body", "head", "head/shade", "head/hat"]
    timeline, grid = Hands(artist), artist.find("Cels")
    rects = [frame.rect for frame in artist.document.frames.values()]

    artist.drag(grid, grid.cel_rect(1, 1).center())  # the hat, under its group's row
    choose_colour(artist, PAINT)
    artist.viewer.setFocus()
    artist.keys("B")
    artist.stroke((rects[1].x + 7, rects[1].y + 2))
    assert [tuple(picture(artist.document, rect)[2, 7, :3]) for rect in rects] == [PAINT] * 3

    painted = picture(artist.document)
    artist.drag(grid, grid.cel_rect(3, 1).center())  # the body
    artist.keys("V")
    x, y = rects[1].x + 6, rects[1].y + 9
    artist.stroke((x, y), (x + 9, y))
    assert picture(artist.document, rects[1])[6:14, :, 3].any(0).tolist() == [False] * 13 + [True] * 3
    assert np.array_equal(picture(artist.document, rects[2]), painted[rects[2].slices])
    artist.keys("B", "V")  # it is put down, so the next drag lifts it afresh
    artist.stroke((x + 9, y), (x, y))
    assert np.array_equal(picture(artist.document), painted)

    timeline.click_step(2)
    artist.type_into("Duration", "250")
    with artist.answering("Write"):
        artist.keys("Ctrl+Alt+S")
    artist.wait(lambda: "Wrote" in artist.notices)

    hat = block(9)
    hat[1, 1, :3] = PAINT
    cels[0, HAT] = (*cels[0, HAT][:-1], hat.tobytes())
    assert contents(path) == (header, [*durations[:2], 250], cels, others)
    assert not artist.editor.tab.modified
