"""Makes the manual's pictures and its list of shortcuts from the real editor: `.venv/bin/python docs/regenerate.py`."""

import os
import sys
import tempfile
import time
from collections import Counter
from fractions import Fraction
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication, QCheckBox

import resources
from app.cli.main import main as spriteloom
from app.startup import open_window, prepare_application
from core.base.geometry import Point, Rect, Size
from core.commands.cels import CelPlace, link_cels, set_cels
from core.commands.effects import set_effects
from core.commands.inks import Ink, stored_colours
from core.commands.layers import group_layers, set_layer
from core.commands.palette_modes import to_rgba
from core.commands.pixels import paint, store
from core.commands.points import put_points
from core.commands.variants import add_variant
from core.compositor.cutout import cut_out
from core.imaging.region import Region
from core.imaging.shades import moved_with, shades_of
from core.importers.opening import OpenOptions
from core.model.animation import Animation, AttachmentPoint, Frame, Step
from core.model.document import Document
from core.model.effects import Outline
from core.model.layer import BlendMode, Layer, UserData
from core.model.plane import Plane
from core.model.sheet import Sheet
from core.model.transparency import OwnAlpha
from core.model.variant import Variant
from core.playback.hung_sprites import Hung
from widgets.cels.grid import CelGrid
from widgets.common.user_data_field import LABEL_COLOURS
from widgets.palette.swatch_grid import SwatchGrid
from widgets.session.tab import Tab
from widgets.viewer.viewport import Viewport

DOCS = Path(__file__).resolve().parent
PICTURES = DOCS / "pictures"
SHEET, SCENE = (resources.FOLDER / "samples" / name for name in ("pip.png", "meadow.png"))
ZOOM, CAPTION_HEIGHT = 3, 24
ATTACK = 16  # the frame that the strips show


def settle(window, seconds=0.3):
    end = time.monotonic() + seconds
    while window.editor.tasks.running or window.preview.canvas.picture is None or time.monotonic() < end:
        QApplication.processEvents()
        time.sleep(0.005)


def grab(widget):
    return Image.fromqpixmap(widget.grab()).convert("RGB")


def window_pictures(window):
    editor, playback, actions = window.editor, window.playback, window.ui_actions
    editor.select(animation=2)
    playback.seek(Fraction(0))
    settle(window, 2.45)  # long enough for the FPS to be counted
    grab(window).save(PICTURES / "editor.png", optimize=True)

    shots = []
    for animation, cycles in ((1, 2), (2, 2), (3, 1)):
        editor.select(animation=animation)
        length, started = float(sum(step.duration for step in editor.animation.steps)), time.monotonic()
        while time.monotonic() < started + cycles * length:
            settle(window, 0.04)
            shots.append((time.monotonic(), window.grab()))
    colours = grab(window).quantize(255, Image.Quantize.MEDIANCUT, kmeans=2)
    frames = [
        Image.fromqpixmap(shot).convert("RGB").quantize(palette=colours, dither=Image.Dither.NONE) for _, shot in shots
    ]
    delays = np.diff(np.round([moment * 100 for moment, _ in shots])) * 10
    frames[0].save(
        PICTURES / "playing.gif", save_all=True, append_images=frames[1:-1], duration=delays.tolist(), loop=0
    )

    editor.select(animation=1)
    actions["stage.four_modes"].trigger()
    window.show_panel("Stage")
    settle(window, 1.5)
    grab(window).save(PICTURES / "stage.png", optimize=True)
    editor.undo()

    actions["file.export"].trigger()
    settle(window, 1)
    grab(dialog := QApplication.activeModalWidget()).save(PICTURES / "export.png", optimize=True)
    dialog.reject()


def layered_sample(document):
    """The sample, with its line art, its colours, a shadow and some dust on layers of their own."""
    art, (width, height) = cut_out(document).keyed, document.sheet.size
    dark = art[..., :3].max(2, keepdims=True) < 90
    shadow, dust = (Image.new("RGBA", (width, height)) for _ in range(2))
    frames = [step.frame for step in document.animations[1].steps]
    for place, id in enumerate(frames):
        left, _, side, _ = rect = document.frames[id].rect
        box = left + side // 4, rect.bottom - 5, left + side * 3 // 4, rect.bottom - 2
        ImageDraw.Draw(shadow).ellipse(box, "black")
        if place % 3 == 1:
            ImageDraw.Draw(dust).ellipse((left + 6, rect.bottom - 9, left + 11, rect.bottom - 4), "wheat")
    pictures = {"shadow": shadow, "colour": art * ~dark, "lines": art * dark, "dust": dust}
    layers = (Layer(name, Plane.sparse(np.array(each), np.zeros(4, np.uint8))) for name, each in pictures.items())
    document = link_cels(document.but(sheet=Sheet(tuple(layers)), transparency=OwnAlpha()), [0], frames)
    document = set_cels(document, [CelPlace(0, frames[0])], opacity=90)
    document = set_cels(document, [CelPlace(3, frames[1])], z_index=-2)
    document = set_cels(document, [CelPlace(2, frames[3])], user_data=UserData("redraw", LABEL_COLOURS["Orange"]))
    document = set_layer(document, 3, user_data=UserData(colour=LABEL_COLOURS["Green"]))
    return set_layer(group_layers(document, [1, 2]), 1, name="Pip")


def grid_picture(window):
    window.documents.add(Tab(layered_sample(window.editor.document), "pip"))
    window.editor.select(animation=1)
    window.playback.set_playing(False)
    grid = window.findChild(CelGrid)
    grid.setFocus()
    grid.edits.select([0], [2])
    settle(window)
    grab(window.timeline_dock).save(PICTURES / "cel-grid.png", optimize=True)


def layers_picture(window, sample):
    """Pip with a shadow clipped to him, and a sketched guide."""
    window.documents.add(Tab(sample, "pip"))
    editor, frame = window.editor, sample.frames[0].rect

    def draw(name, colour, rect, **fields):
        window.ui_actions["layer.add"].trigger()
        number = editor.selection.layer

        def command(document):
            document, pixels = stored_colours(document, np.full((rect.h, rect.w, 4), colour, np.uint8))
            return set_layer(store(document, number, Region.of(rect), pixels), number, name=name, **fields)

        editor.apply(name, command)

    editor.apply("Name", lambda document: set_layer(to_rgba(document), 0, name="body"))
    lower_half = Rect(0, frame.h * 5 // 8, editor.document.sheet.size.w, frame.h * 3 // 8)
    draw("shadow", (90, 70, 170, 255), lower_half, clipped=True, blend=BlendMode.MULTIPLY, opacity=153)
    editor.select(layer=1, other_layers=(0,))
    window.ui_actions["layer.group"].trigger()
    label = UserData(colour=LABEL_COLOURS["Orange"])
    editor.apply("Name", lambda document: set_layer(document, 0, name="Pip", user_data=label, collapsed=True))
    draw("ground", (80, 220, 255, 255), lower_half._replace(y=frame.bottom - 4, h=1), reference=True, locked=True)
    editor.apply("Unfold", lambda document: set_layer(document, 0, collapsed=False))
    editor.select(layer=2)
    window.ui_actions["layout.draw"].trigger()
    settle(window)
    panel = grab(window.panels["Layers"])
    window.viewer.set_viewport(Viewport(4))
    picture = Image.new("RGB", (panel.width + 8 * frame.w, 4 * frame.h))
    picture.paste(grab(window.viewer))
    picture.paste(panel, (8 * frame.w, 0))
    picture.save(PICTURES / "layers.png", optimize=True)


def variants_picture(window, sample):
    """Pip outlined, in three more colours, playing beside the dialog that made them."""
    document = set_effects(layered_sample(sample), [1], outline=Outline((255, 255, 255, 255)))
    art = cut_out(sample, sample.frames[0].rect)
    colours = Counter(map(tuple, art.stored[art.ink][:, :3].tolist()))
    main = next(colour for colour, _ in colours.most_common() if max(colour) - min(colour) > 60)
    for name, new in {"red team": (226, 84, 84), "blue team": (84, 140, 232), "gold": (240, 196, 70)}.items():
        pairs = tuple((shade, moved_with(shade, main, new)) for shade in shades_of(main, colours))
        document = add_variant(document, Variant(name, pairs))
    window.documents.add(Tab(document, "pip"))
    window.ui_actions["layout.animate"].trigger()
    window.editor.select(animation=1)
    window.ui_actions["variants.edit"].trigger()
    settle(window)
    dialog = QApplication.activeModalWidget()
    grid = dialog.findChild(SwatchGrid)
    grid.chosen.emit(grid.colours.index((*main, 255)), False)
    next(box for box in dialog.findChildren(QCheckBox) if box.text() == "With its shades").click()
    parts = grab(dialog), grab(window.preview.canvas)
    dialog.reject()
    picture = Image.new("RGB", (sum(part.width for part in parts), parts[0].height), parts[0].getpixel((0, 0)))
    picture.paste(parts[0])
    picture.paste(parts[1], (parts[0].width, (parts[0].height - parts[1].height) // 2))
    picture.save(PICTURES / "variants.png", optimize=True)


def across_picture(window, sample):
    """A hat drawn on the first frame of the attack."""
    window.documents.add(Tab(sample, "pip"))
    editor, context, viewer = window.editor, window.paint_context, window.viewer
    editor.select(animation=2)
    window.playback.set_playing(False)
    window.ui_actions["across.follow"].trigger()
    viewer.use_tool(window.toolbox.tools["pencil"])
    frames = [sample.frames[step.frame].rect for step in editor.steps]
    ink = cut_out(sample, frames[0]).ink
    top = int(np.argmax(ink.sum(1) > 6))
    x, y = frames[0].x + int(np.flatnonzero(ink[top]).mean()), frames[0].y + top + 3
    hat = Region.union([Region.of(Rect(x - 6, y, 16, 2)), Region.of(Rect(x - 5, y - 3, 10, 3))])

    def draw(document, target):
        return paint(document, target.layer, target.spread([hat]), Ink((220, 40, 60, 255)))

    context.tracker.apply("Pencil", context.begin_at(Point(x, y)), hat, draw)
    viewer.fit(row := Rect.around(frames))
    settle(window)
    area = viewer.viewport.rect(row).toRect().adjusted(-3, -3, 3, 3)
    Image.fromqpixmap(viewer.grab(area)).convert("RGB").save(PICTURES / "across.png", optimize=True)


def shapes_picture(window, sample):
    """The preview, with a pennant hung on a point, and convex pieces."""
    frame = sample.frames[sample.animations[0].steps[0].frame]
    window.documents.add(Tab(put_points(sample, {frame.id: AttachmentPoint("hand", Point(15, 31), -30.0)}), "pip"))
    window.playback.seek(Fraction(0), playing=False)
    pennant = Image.new("RGBA", (19, 24))
    ImageDraw.Draw(pennant).polygon([(8, 0), (8, 8), (0, 4)], "#e8453c")
    ImageDraw.Draw(pennant).line([(9, 0), (9, 23)], "#3a2a20")
    held = Document(Sheet.of(np.array(pennant)), frames={0: Frame.standing(0, Rect(0, 0, *pennant.size))})
    window.playback.set_view(hung=(Hung("hand", held, Animation("", (Step(0, Fraction(1)),))),))
    window.viewer.use_tool(window.toolbox.tools["point"])
    window.preview.canvas.make_room(Size(340, 260))
    settle(window)
    grab(window.preview.canvas).save(PICTURES / "points.png", optimize=True)
    window.playback.set_view(hung=())
    window.viewer.use_tool(window.toolbox.tools["pencil"])
    window.ui_actions["view.polygons"].trigger()
    next(box for box in window.preview.findChildren(QCheckBox) if box.text() == "Convex").click()
    settle(window, 1)
    grab(window.preview).save(PICTURES / "polygons.png", optimize=True)
    window.ui_actions["view.polygons"].trigger()
    window.preview.canvas.make_room()


def strip(name, captioned, zoom=ZOOM):
    width, height = (side * zoom for side in next(iter(captioned.values())).size)
    picture = Image.new("RGB", ((width + 6) * len(captioned) - 6, height + CAPTION_HEIGHT), "#26282e")
    for place, (caption, image) in enumerate(captioned.items()):
        left = place * (width + 6)
        picture.paste(image.resize((width, height), Image.Resampling.NEAREST), (left, 0))
        middle = left + width / 2, height + CAPTION_HEIGHT / 2
        ImageDraw.Draw(picture).text(middle, caption, "#dcdee4", ImageFont.load_default(14), "mm")
    picture.save(PICTURES / name, optimize=True)


def blit_pictures(folder):
    def run(*words):
        assert spriteloom([str(word) for word in words]) == 0

    def rendered(*options):
        run(
            "render",
            SHEET,
            "-o",
            folder / "r.png",
            "--frame",
            ATTACK,
            "--background",
            SCENE,
            "--at",
            "136,96",
            *options,
        )
        return Image.open(folder / "r.png").crop((132, 94, 188, 146))

    modes = {mode: rendered("--mode", mode) for mode in ("copy", "key", "mask")}
    strip(
        "blit-modes.png",
        modes | {"mask, raw": rendered("--mode", "mask", "--raw"), "alpha": rendered("--mode", "alpha")},
    )
    parts, cell = {}, (96, 96, 144, 144)
    for convention in ("and-or", "or-and"):
        run("mask", SHEET, "-o", folder / "mask.png", "--sprite", folder / "sprite.png", "--convention", convention)
        parts |= {f"{convention} {part}": Image.open(folder / f"{part}.png").crop(cell) for part in ("mask", "sprite")}
    strip("masks.png", parts | {"result of either": modes["mask"].crop((4, 2, 52, 50))})


def restore_picture(folder):
    art = np.array(Image.open(SHEET).convert("RGB"))[:96, :144]
    art[(art == art[0, 0]).all(2)] = 120, 200, 150
    dirty = Image.fromarray(art).resize((763, 509), Image.Resampling.BICUBIC)
    dirty.save(folder / "dirty.jpg", quality=70)
    words = "export", folder / "dirty.jpg", "--restore", "--whole", "-o", folder / "restored.png"
    assert spriteloom([str(word) for word in words]) == 0
    before = Image.open(folder / "dirty.jpg").crop((0, 0, 254, 254)).resize((288, 288), Image.Resampling.NEAREST)
    after = Image.open(folder / "restored.png").convert("RGBA").crop((0, 0, 48, 48))
    pictures = {
        "enlarged 5.3 times, as JPEG": before,
        "restored": Image.alpha_composite(Image.new("RGBA", after.size, "#5a5c66"), after),
        "its mask": after.getchannel("A"),
    }
    strip("restore.png", pictures, zoom=1)


def shortcuts_page(window):
    lines = [(DOCS / "shortcuts.md").read_text(encoding="utf-8").partition("\n## File\n")[0]]
    entries = sorted(window.ui_actions.entries.values(), key=lambda entry: entry.group)
    for menu in window.menus:
        here = [entry for entry in entries if entry.menu.partition("/")[0] == menu and any(entry.default_keys)]
        rows = [f"| {' or '.join(f'`{keys}`' for keys in e.default_keys)} | {e.title} |" for e in here]
        lines += [f"## {menu}", "", "| keys | does |", "|---|---|", *rows, ""] if rows else []
    (DOCS / "shortcuts.md").write_text("\n".join(lines), encoding="utf-8")


def pack_picture(window, sample, folder):
    """The sample as a folder of strips, with a preview and a licence."""
    (pack := folder / "pip pack").mkdir()
    for animation in sample.animations:
        frames = [cut_out(sample, sample.frames[step.frame].rect).keyed for step in animation.steps]
        Image.fromarray(np.hstack(frames)).save(pack / f"{animation.name}.png")
    Image.open(SCENE).save(pack / "Preview.png")
    (pack / "License.txt").touch()
    window.documents.open([pack])
    settle(window)
    window.show_panel("Sources")
    settle(window, 1)
    grab(window).save(PICTURES / "pack.png", optimize=True)


def main(folder):
    os.environ |= {"QT_QPA_PLATFORM": "offscreen", "SPRITELOOM_STATE": str(folder)}
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder))
    prepare_application(QApplication(sys.argv[:1]))
    QSettings().setValue("last_folder", "/art")
    PICTURES.mkdir(exist_ok=True)
    blit_pictures(folder)
    restore_picture(folder)
    window = open_window([], OpenOptions())
    window.showNormal()
    window.resize(1366, 768)
    settle(window)
    window.layouts.reset()
    sample = window.editor.document
    shortcuts_page(window)
    window_pictures(window)
    grid_picture(window)
    layers_picture(window, sample)
    across_picture(window, sample)
    variants_picture(window, sample)
    shapes_picture(window, sample)
    pack_picture(window, sample, folder)
    window.shut_down()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
