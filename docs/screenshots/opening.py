"""Pictures of the window, and of opening each kind of art."""

from PIL import ImageDraw, ImageFont
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QFrame, QToolBar

from screenshots.camera import captioned, in_a_row, scene
from tests.journeys.test_pack import choose_file
from widgets.shell.start_bar import StartBar


@scene
def start(camera):
    return camera.shot(camera.window.findChild(StartBar))


@scene
def window_picture(camera):
    """With its parts numbered."""
    window = camera.window
    camera.dismiss_notices()
    camera.editor.select(animation=2)
    camera.pause(2.4)  # long enough for the FPS to be counted
    picture = camera.shot()
    parts = [
        (camera.viewer, 36, 36),
        (window.toolbox, 33, 410),
        (window.findChild(QToolBar), 620, 22),
        (window.preview.canvas, 30, 30),
        (window.panels["Sheet"], 340, 50),
        (window.timeline_dock, 110, 165),
    ]
    draw = ImageDraw.Draw(picture)
    for number, (widget, *place) in enumerate(parts, 1):
        x, y = widget.mapTo(window, QPoint(*place)).toTuple()
        draw.ellipse((x - 21, y - 21, x + 21, y + 21), "#ffd04f", "#26282e", 2)
        draw.text((x, y), str(number), "#26282e", ImageFont.load_default(28), "mm")
    return picture


@scene
def key_picture(camera):
    camera.open_sample("sheet")
    camera.stop_at(1)
    shots = []
    for keys, view in {"Alt+1": "Pixels", "Alt+2": "Keyed", "Alt+3": "Mask"}.items():
        camera.press_keys(keys)
        shots.append(captioned(camera.sheet_shot(camera.document.frames[0].rect._replace(w=96)), view))
    return in_a_row(*shots)


@scene
def cut(camera):
    camera.open_sample("sheet")
    camera.stop_at(3)
    shots = []
    for choice in ("Grid", "Islands"):
        camera.click(choice)
        camera.pause(0.5)
        panel = camera.shot(camera.window.panels["Sheet"])
        sheet = camera.sheet_shot(camera.document.sheet.rect._replace(w=144, h=144), margin=2)
        shots.append((in_a_row(sheet, panel.crop((0, 104, panel.width, panel.height - 10))), 1800))
    return shots


@scene
def aseprite(camera):
    camera.open_sample("layers")
    camera.choose_layer("cap")
    camera.panel("Layers")
    camera.press_keys("B")
    camera.stop_at(2, 3)
    return camera.shot()


@scene
def pack(camera):
    camera.open_sample("pack")
    choose_file(camera, "Hop.png")
    camera.stop_at(0, 3)
    return camera.shot()


@scene
def restore_offer(camera):
    camera.open_sample("restore")
    camera.wait(lambda: "enlarged" in camera.notices)
    return camera.shot(next(card for card in camera.window.findChildren(QFrame, "notice") if card.isVisible()))


@scene
def restore(camera):
    camera.open_sample("restore")
    return camera.dialog_shot("sheet.restore", lambda _: camera.pause(3))
