"""Draws the start screen's samples and their icons into resources/: `.venv/bin/python docs/draw_samples.py`."""

import tempfile
from fractions import Fraction
from pathlib import Path

import numpy as np
from PIL import Image, ImageColor, ImageDraw

import resources
from app.cli.main import main as spriteloom
from core.base.geometry import Point, Rect
from core.base.progress import Progress
from core.commands.cels import link_cels
from core.commands.layers import group_layers, set_layer
from core.importers.loom import ProjectEncoder
from core.model.animation import Animation, Frame, Step
from core.model.document import Document
from core.model.layer import BlendMode, Layer
from core.model.plane import Plane
from core.model.sheet import Sheet

SAMPLES, ICONS = resources.FOLDER / "samples", resources.FOLDER / "icons"
COLOURS = {
    letter: ImageColor.getcolor(code, "RGBA")
    for letters, codes in {
        ".kw": "#00000000 #2e1b36 #ffffff",
        "rRS": "#992d52 #d9434f #f57d62",  # each ramp runs from dark to light
        "uef": "#b07c72 #e8bf9c #fff1d6",
        "gGH": "#24564f #38875a #74bd62",
        "tT": "#6b3c3c #a8683f",
        "oyY": "#e08a35 #ffd04f #fff7b8",
        "abcd": "#2f4b9e #3586d6 #55c3f0 #b0f2f7",
        "p": "#f7908a",
    }.items()
    for letter, code in zip(letters, codes.split(), strict=True)
}

CAP = """
    .........SSSSSRR.........
    ......SSSSffSRRRRRR......
    ....SSSSSffffRRRRRRRR....
    ...SSSSSSfffeRRRRffRRR...
    ..SSSSSRRReeRRRRfffeRRR..
    .SffSRRRRRRRRRRRReeRRRRr.
    .fffeRRRRRRRRRRRRRRRRRRr.
    RffeRRRRRRRffRRRRRRRRRfer
    RReRRRRRRRfffeRRRRRRRreer
    RRRRRRRRRRReeRRRRRRrrrrrr
    rrRRRRRRRRRRRRRrrrrrrrrrr
    .rrrrrrrrrrrrrrrrrrrrrrr.
"""
HEAD = """
    uuuuuuuuuuuuuuu
    ueeeeeeeeeeeeee
    eefffffffffffff
    effffffffffffff
    effffffffffffff
    effffffffffffff
    efffppfffffffpp
    eefffffffffffff
    .eefffffffffff.
    ..eeeeeeeeeee..
"""
FACES = {
    "open": "wk...wk kk...kk kk...kk ....... ...rr..",
    "blink": "....... ....... kk...kk ....... ...rr..",
    "shout": "k.....k .k...k. k.....k ...r... ...r...",
}
CLOAKS = (
    "...HHHGGGyyGg. ..HHGGGGGooGGg ..HGGGGGGgTgGg .HHGGGGGGgTgGg .HGGgGGGgTTTgg .GGGgGGGgTTTgg .gggggggg.ttgg",
    "...HHHGGGyyGg. ..HHGGGGGooGGg .HHGGGGGGgTgGg HHGGGGGGGgTgGg HGGgGGGGgTTTgg GGgGGGGggTTTgg .ggggggg.tttg.",
    "...HHHGGGyyGg. .HHHGGGGGooGGg HHGGGGGGGgTgGg GGGGGGGGGgTgGg ggGgGGGGgTTTgg .ggGGGGggTTTgg ...ggggg.tttg.",
)
BOOT, FAR_BOOT, HAND = "TT.. TT.. TTT. tttt", "tt.. tt.. ttt. tttt", "ff fe"
SLEEVE = "GG..... GGGGHH. gGGGGG. ..gggg. ....gg."
STAFF = " ".join([".TTTt..", "Tt..Tt.", "T....t.", *["T......"] * 14, *["t......"] * 7])
LANTERN = "..t.. .ttt. oyYyo yYwYy yYYYy oyyyo .ttt."
SPARKS = ("Y", ".y. yYy .y.", "..y.. ..Y.. yYwYy ..Y.. ..y..")

MOSS_SIDE, MOSS_PIVOT = 48, Point(20, 44)
# A step is its milliseconds, and how its pose differs from standing.
MOSS_STEPS = {
    "idle": [
        (200, {}),
        (150, {"bob": 1, "cap": -1}),
        (200, {"bob": 1, "swing": 1, "light": 1}),
        (100, {"bob": 1, "swing": 1, "light": 1, "face": "blink"}),
        (150, {"cap": 1}),
        (150, {"swing": -1}),
    ],
    "walk": [
        (100, {"near": (3, 0), "far": (-3, 0), "cloak": 1, "swing": -1, "cap": -1, "bob": 1}),
        (100, {"near": (1, 0), "far": (-2, -2), "cloak": 2, "swing": -1, "cap": 1}),
        (100, {"near": (-1, 0), "far": (1, -2), "cloak": 1, "bob": -1, "cap": 1, "light": 1}),
        (100, {"near": (-3, 0), "far": (3, 0), "cloak": 1, "swing": 1, "cap": -1, "bob": 1}),
        (100, {"near": (-2, -2), "far": (1, 0), "cloak": 2, "swing": 1, "cap": 1}),
        (100, {"near": (1, -2), "far": (-1, 0), "cloak": 1, "bob": -1, "cap": 1, "light": 1}),
    ],
    "cast": [
        (100, {"bob": 1, "cap": -1, "face": "blink", "light": -1}),
        (250, {"bob": 2, "face": "blink", "light": -2, "swing": -1}),
        (50, {"bob": -1, "cap": 1, "lift": 5, "face": "shout", "light": 3, "cloak": 2, "sparks": (6, 2)}),
        (100, {"bob": -1, "cap": -1, "lift": 6, "face": "shout", "light": 2, "cloak": 2, "sparks": (7, 1)}),
        (100, {"lift": 4, "light": 1, "cloak": 1, "swing": 1, "sparks": (8, 0)}),
        (200, {"lift": 1, "swing": -1}),
    ],
}

SLIME_SIDE = 32
# A frame is the body's width and height, how high it is off the ground, and its face.
SLIME_FRAMES = {
    "Idle": [(20, 15, 0, "open"), (22, 14, 0, "open"), (22, 13, 0, "open"), (22, 14, 0, "blink"), (20, 15, 0, "open"),
             (18, 16, 0, "open")],
    "Hop": [(22, 13, 0, "open"), (26, 10, 0, "blink"), (14, 21, 2, "open"), (16, 17, 7, "open"), (20, 14, 11, "open"),
            (18, 16, 8, "open"), (14, 20, 2, "open"), (26, 10, 0, "shout")],
    "Hurt": [(14, 21, 0, "shout"), (26, 11, 0, "shout"), (18, 17, 0, "shout"), (22, 14, 0, "blink")],
}  # fmt: skip
LEAF = "....HH HH.HHG GHHGG. .GGg.. ...g.."


def picture(letters):
    """Rows of the letters of COLOURS, parted by white space."""
    return Image.fromarray(np.array([[COLOURS[letter] for letter in row] for row in letters.split()], np.uint8))


def placed(side, *parts):
    """A square picture of (letters, x, y), the last in front."""
    canvas = Image.new("RGBA", (side, side))
    for letters, x, y in parts:
        canvas.alpha_composite(picture(letters), (x, y))
    return canvas


def outlined(image):
    pixels = np.array(image)
    ink = pixels[..., 3] > 0
    beside = np.any([np.roll(ink, by, axis) for by in (-1, 1) for axis in (0, 1)], 0)
    pixels[beside & ~ink] = COLOURS["k"]
    return Image.fromarray(pixels)


def stacked(images):
    result, *rest = images
    for image in rest:
        result = Image.alpha_composite(result, image)
    return result


def side_by_side(images):
    return Image.fromarray(np.hstack(list(images)))


def moss_layers(bob=0, cap=0, near=(-2, 0), far=(3, 0), cloak=0, swing=0, lift=0, light=0, face="open", sparks=None):
    """One frame's cels by layer, bottom first."""

    def part(*parts):
        return outlined(placed(MOSS_SIDE, *parts))

    staff = 18 + bob - lift
    x, y = 39 + swing, staff + 6  # the flame
    shadow, glow = placed(MOSS_SIDE), placed(MOSS_SIDE)
    ImageDraw.Draw(shadow).ellipse((9, 42, 31, 46), COLOURS["k"])
    for radius, alpha in ((5 + light, 50), (3 + light, 70)):
        ImageDraw.Draw(glow).ellipse((x - radius, y - radius, x + radius, y + radius), (*COLOURS["y"][:3], alpha))
    if sparks:
        reach, size = sparks
        for angle in np.radians([-150, -95, -50, 60, 120]):
            at = round(x + reach * np.cos(angle)) - size, round(y + reach * np.sin(angle)) - size
            glow.alpha_composite(picture(SPARKS[size]), at)
    boots = (part((boot, 18 + dx, 39 + dy)) for boot, (dx, dy) in ((FAR_BOOT, far), (BOOT, near)))
    arm = part((SLEEVE, 26, 33 + bob - lift // 2)), part((CLOAKS[cloak], 12, 32 + bob))
    return {
        "shadow": shadow,
        "boots": stacked(boots),
        "cloak": stacked(arm),
        "face": part((HEAD, 13, 22 + bob), (FACES[face], 19, 25 + bob)),
        "cap": part((CAP, 7, 10 + bob + cap)),
        "glow": glow,
        "lantern": stacked([part((STAFF, 34, staff), (LANTERN, x - 2, y - 3)), part((HAND, 33, 34 + bob - lift // 2))]),
    }


def moss_document():
    steps = [(name, *step) for name, each in MOSS_STEPS.items() for step in each]
    cels = [moss_layers(**pose) for _, _, pose in steps]
    rows = {name: np.array(side_by_side(each[name] for each in cels)) for name in cels[0]}
    layers = tuple(Layer(name, Plane.sparse(row, np.zeros(4, np.uint8))) for name, row in rows.items())
    frames = {id: Frame(id, Rect(id * MOSS_SIDE, 0, MOSS_SIDE, MOSS_SIDE), MOSS_PIVOT) for id in range(len(steps))}
    animations = tuple(
        Animation(name, tuple(Step(id, Fraction(ms, 1000)) for id, (of, ms, _) in enumerate(steps) if of == name))
        for name in MOSS_STEPS
    )
    document = link_cels(Document(Sheet(layers), frames=frames, animations=animations), [0], list(frames))
    document = document.but(swatches=tuple(colour for colour in COLOURS.values() if colour[3]))
    document = set_layer(set_layer(document, 0, opacity=90), 5, blend=BlendMode.SCREEN)
    return set_layer(group_layers(document, [1, 2, 3, 4]), 1, name="Moss")


def flat_moss(**pose):
    return stacked([cel for name, cel in moss_layers(**pose).items() if name not in ("shadow", "glow")])


def slime(width, height, rise, face):
    floor = SLIME_SIDE - 1 - rise
    top = floor - height
    y, x = np.mgrid[:SLIME_SIDE, :SLIME_SIDE] + 0.5
    waist = 0.55 if rise else 0.7  # it is rounder in the air
    across, down = (x - SLIME_SIDE / 2) / (width / 2), (y - top) / height - waist
    down /= np.where(down < 0, waist, 1 - waist)
    power = np.where(down < 0, 2, 2.2 if rise else 3)

    def body(dx=0.0, dy=0.0, size=1.0):
        return np.abs((across - dx) / size) ** power + np.abs((down - dy) / size) ** power <= 1

    pixels = np.zeros((SLIME_SIDE, SLIME_SIDE, 4), np.uint8)
    for letter, area in {
        "a": body(),
        "b": body(-0.08, -0.25),
        "c": body(-0.12, -0.3, 0.8),
        "d": body(-0.45, -0.55, 0.22),
    }.items():
        pixels[area & body()] = COLOURS[letter]
    eyes = top + round(height * 0.55) - 2
    cheeks = placed(SLIME_SIDE, ("p.......p", 13, eyes + 3), (FACES[face].replace("r", "k"), 14, eyes))
    return outlined(stacked([Image.fromarray(pixels), cheeks, placed(SLIME_SIDE, (LEAF, 13, top - 5))]))


def enlarged_on_paper(art, scale):
    paper = Image.alpha_composite(Image.new("RGBA", art.size, "#a9c8dd"), art).convert("RGB")
    return paper.resize((round(art.width * scale), round(art.height * scale)), Image.Resampling.BICUBIC)


def main(folder):
    project = folder / "moss.loom"
    project.write_bytes(ProjectEncoder().encode(moss_document(), project, Progress()))
    assert spriteloom(["export", str(project), "-o", str(folder / "moss.aseprite")]) == 0
    (SAMPLES / "moss.aseprite").write_bytes((folder / "moss.aseprite").read_bytes())

    (SAMPLES / "slime").mkdir(exist_ok=True)
    for name, frames in SLIME_FRAMES.items():
        side_by_side(slime(*frame) for frame in frames).save(SAMPLES / "slime" / f"{name}.png", optimize=True)

    walk = [np.array(flat_moss(**pose)) for _, pose in MOSS_STEPS["walk"]]
    enlarged_on_paper(side_by_side(walk), 4.5).save(SAMPLES / "blurry.jpg", quality=75)

    head = flat_moss().crop((4, 7, 36, 39))
    head.save(ICONS / "sample-layers.png", optimize=True)
    slime(20, 15, 4, "open").save(ICONS / "sample-pack.png", optimize=True)
    blurred = enlarged_on_paper(head, 0.4).resize(head.size, Image.Resampling.BICUBIC)
    blurred.paste(enlarged_on_paper(head, 1).crop((18, 0, 32, 32)), (18, 0))
    blurred.save(ICONS / "sample-restore.png", optimize=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
