"""Reads each game's art from its unpacked package, with the cell sizes that the game's own files state.

What is marked model-labelled is stated by no file that is read here.
"""

import re
from collections import defaultdict
from io import BytesIO
from itertools import groupby
from xml.etree import ElementTree
from zipfile import ZipFile

from tests.core.analysis.slicing.samples import frame_sets, frames_of
from tests.training import packages
from tests.training.art import Art, grid_sheets, read_pixels, sets_by_size

_LARGEST_SINGLE = 256


def pingus(root):
    """A `.sprite` file names a picture, and has `(size W H)` if that holds several frames."""
    images = root / "usr/share/games/pingus/data/images"
    cells = defaultdict(set)
    for file in sorted(images.rglob("*.sprite")):
        text = file.read_text("latin-1")
        name = re.search(r'\(image\s+"(.+?)"', text)[1]
        path = images.parent / name[1:] if name.startswith("/") else file.parent / name
        size = re.search(r"\(size\s+(\d+)\s+(\d+)", text)
        if path.exists():
            cells[path.resolve()].add(size and (int(size[1]), int(size[2])))
    labelled = [(read_pixels(path), *sizes) for path, sizes in cells.items() if len(sizes) == 1]
    sheets = grid_sheets((pixels, cell) for pixels, cell in labelled if cell or max(pixels.shape) <= _LARGEST_SINGLE)
    return Art(sheets, frame_sets(sheets))


def mr_rescue(root):
    """The code calls `newAnimation(img.NAME, W, H, ...)`. A figure's sheets of one cell size also make one set."""
    with ZipFile(root / "usr/share/games/mrrescue/mrrescue.love") as game:
        files = {name: game.read(name) for name in sorted(game.namelist())}
    code = b"\n".join(data for name, data in files.items() if name.endswith(".lua")).decode("latin-1")
    cells = {"tiles": (16, 16)}  # model-labelled
    for name, w, h in re.findall(r"newAnimation\(img\.(\w+)(?:\[self\.id\])?,\s*(\d+),\s*(\d+)", code):
        for variant in (name, *(name.replace("human_", f"human_{number}_") for number in range(1, 5))):
            if f"data/{variant}.png" in files:
                cells[variant] = int(w), int(h)
    sheets, figures = [], []
    for _, names in groupby(sorted(cells), lambda name: name.split("_")[0]):
        found = grid_sheets((read_pixels(BytesIO(files[f"data/{name}.png"])), cells[name]) for name in names)
        sheets += found
        figures += sets_by_size(frame for sheet in found for frame in frames_of(sheet))
    return Art(sheets, frame_sets(sheets) + figures)


def minetest(root):
    """Animated textures are columns of square frames, and a mod's other textures make a set (model-labelled)."""
    sheets, sets = [], []
    for folder in sorted(root.glob("usr/share/games/minetest/games/minetest_game/mods/*/textures")):
        textures = {file.stem: read_pixels(file) for file in sorted(folder.glob("*.png"))}
        sheets += grid_sheets((each, (each.shape[1],) * 2) for name, each in textures.items() if "animated" in name)
        tiles = [each for each in textures.values() if each.shape[:2] == (16, 16)]
        for opaque in (True, False):
            sets += sets_by_size(tile for tile in tiles if tile[..., 3].all() == opaque)
    return Art(sheets, frame_sets(sheets) + sets)


def supertux_sprites(root):
    """A `.sprite` file lists a picture for each frame. Tux himself is left out: other games' sheets reuse him."""
    images, sets = root / "usr/share/games/supertux2/images", []
    for file in sorted(images.rglob("*.sprite")):
        if images / "creatures/tux" not in file.parents:
            paths = [file.parent / name for name in re.findall(r'"([^"/][^"]*\.png)"', file.read_text("latin-1"))]
            sets += sets_by_size(read_pixels(path) for path in paths if path.exists())
    return Art([], sets)


def supertux_tiles(root):
    """A `tiles` entry of the tile set names a picture and says how many tiles lie across and down it."""
    images, labelled = root / "usr/share/games/supertux2/images", []
    for entry in re.split(r"\(tiles\s", re.sub(r";.*", "", (images / "tiles.strf").read_text("latin-1")))[1:]:
        found = re.match(r'\s*\(width (\d+)\)\s*\(height (\d+)\).*?\(images?\s+"(.+?)"', entry, re.DOTALL)
        if found and (images / found[3]).exists():
            pixels, columns, rows = read_pixels(images / found[3]), int(found[1]), int(found[2])
            # A few tiles are mostly the parts of one object.
            if pixels.shape[:2] == (32 * rows, 32 * columns) and columns * rows >= 24:
                labelled.append((pixels, (32, 32)))
    sheets = grid_sheets(labelled)
    return Art(sheets, frame_sets(sheets))


def blob_wars(root):
    """A line of `mainSprites` lists a picture for each frame. Black is clear, and numbered pictures are tiles.

    Those last two are model-labelled.
    """
    game, sets = root / "usr/share/games/blobwars", []
    lines = (game / "data/mainSprites").read_text("latin-1").splitlines()
    for names in dict.fromkeys(tuple(re.findall(r"gfx/\S+", line)) for line in lines):
        frames = [read_pixels(game / name) for name in names if (game / name).exists()]
        for frame in frames:
            frame[~frame[..., :3].any(2)] = 0
        sets += sets_by_size(frames)
    for folder in sorted(game.glob("gfx/*")):
        sets += sets_by_size(map(read_pixels, sorted(folder.glob("[0-9]*.png"))))
    return Art([], sets)


def arcade(root):
    """Kenney's toon characters and control icons: a picture for each frame, and a set for each folder."""
    assets = root / "arcade/resources/assets"
    patterns = "images/animated_characters/*/", "onscreen_controls/*/", "input_prompt/*/"
    folders = [folder for pattern in patterns for folder in sorted(assets.glob(pattern))]
    return Art(
        [], [each for folder in folders for each in sets_by_size(map(read_pixels, sorted(folder.glob("*.png"))))]
    )


def warmux(root):
    """An `<image file=...>` of several frames holds `<grid size="W,H">`."""
    data, labelled = root / "usr/share/games/warmux", []
    for file in sorted(data.rglob("*.xml")):
        # Not parsed as XML: the files use entities from other files.
        for name, w, h in re.findall(
            r'<image file="([^"]+)"\s*>\s*<grid[^>]*size="(\d+),(\d+)"', file.read_text("latin-1")
        ):
            paths = [path for path in (file.parent / name, data / name) if path.exists()]
            labelled += [(read_pixels(path), (int(w), int(h))) for path in paths[:1]]
    sheets = grid_sheets(labelled)
    return Art(sheets, frame_sets(sheets))


def battle_tanks(root):
    """An `<animation>` names a picture. Its cell size is its own, or else that of the whole file."""
    data, labelled = root / "usr/share/games/btanks/data", []
    resources = ElementTree.parse(data / "resources.xml").getroot()
    for animation in resources.iter("animation"):
        stated, path = resources.attrib | animation.attrib, data / "tiles" / animation.get("tile")
        cell = tuple(int(stated.get("size", stated.get(side))) for side in ("tile_width", "tile_height"))
        if path.exists():
            labelled.append((read_pixels(path), cell))
    sheets = grid_sheets(labelled)
    return Art(sheets, frame_sets(sheets))


# Each with its package, and how many sheets are laid out from its frames.
FITTED_ON = [
    (pingus, packages.PINGUS, 900),
    (mr_rescue, packages.MR_RESCUE, 1000),
    (minetest, packages.MINETEST, 400),
    (supertux_sprites, packages.SUPERTUX, 800),
    (supertux_tiles, packages.SUPERTUX, 100),
    (blob_wars, packages.BLOB_WARS, 400),
    (arcade, packages.ARCADE, 150),
]
HELD_OUT = [(warmux, packages.WARMUX, 200), (battle_tanks, packages.BATTLE_TANKS, 200)]
