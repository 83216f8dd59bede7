"""Pictures of painting, selecting, colour and layers."""

from PySide6.QtCore import QPoint, QPointF
from PySide6.QtWidgets import QCheckBox

from core.base.geometry import Rect, Size
from core.commands.variants import add_variant
from core.imaging.shades import moved_with
from core.model.variant import Variant
from screenshots.camera import in_a_row, scene
from tests.journeys.artist import RIGHT
from tests.journeys.painter import choose_colour, new_sheet, swatch
from widgets.palette.swatch_grid import SwatchGrid

REDS = range(11, 16)  # of a new sheet's swatches
CAP_REDS = (153, 45, 82), (217, 67, 79), (245, 125, 98)
MOSS = Rect(0, 0, 48, 48)


def pick(camera, number):
    camera.panel("Palette")
    camera.drag(grid := camera.find("Palette colours"), swatch(grid, number))


def filled_ellipse(camera, *corners):
    camera.press_keys("Shift+U")
    if not camera.find("Filled").isChecked():
        camera.click("Filled")
    camera.stroke(*corners)


def draw_apple(camera, shoot):
    """On a blank frame of 32x32, with a shot after each step."""
    pick(camera, REDS[1])
    filled_ellipse(camera, (4, 8), (27, 29))
    shoot()
    camera.drag(grid := camera.find("Palette colours"), swatch(grid, REDS[0]), swatch(grid, REDS[-1]))
    camera.menu("ink.shade")
    for pattern, corners in (
        ("checker", [(3, 7), (21, 24)]),
        ("solid", [(7, 11), (15, 19)]),
        ("solid", [(9, 12), (12, 15)]),
    ):
        camera.menu(f"pattern.{pattern}")
        camera.stroke(*corners, button=RIGHT)
        shoot()
    camera.press_keys("B", "]", "]", "]")
    camera.stroke((27, 15), (26, 21), (23, 25), (19, 28), (13, 29), (8, 28))
    shoot()
    camera.menu("ink.replace")
    camera.press_keys("[", "[")
    pick(camera, 7)
    camera.stroke((16, 10), (16, 6), (15, 4))
    shoot()
    pick(camera, 18)
    camera.stroke((18, 6), (20, 4), (23, 3), (22, 5), (19, 6))
    camera.move(camera.viewer, QPointF(1, 1))
    shoot()


@scene
def new_sheet_picture(camera):
    return camera.dialog_shot("file.new", lambda _: camera.type_into("Columns", 1, then="Tab"))


@scene
def draw_layout(camera):
    camera.open_sample("layers")
    camera.choose_layer("cap")
    camera.stop_at(1, 1)
    camera.press_keys("Shift+F1", "B")
    camera.editor.select(frames=(7,))
    camera.press_keys("Shift+F")
    return camera.shot()


@scene
def shading(camera):
    new_sheet(camera, 32, 1)
    camera.look_at(camera.document.sheet.rect, 6)
    shots = []

    def shoot():
        shots.append((in_a_row(camera.sheet_shot(), camera.shot(camera.find("Palette colours"))), 700))

    draw_apple(camera, shoot)
    return [*shots, (shots[-1][0], 1500)]


@scene
def gradient(camera):
    new_sheet(camera, 64, 1)
    camera.look_at(camera.document.sheet.rect, 4)
    camera.panel("Palette")
    camera.drag(grid := camera.find("Palette colours"), swatch(grid, REDS[0]), swatch(grid, REDS[-1]))
    camera.press_keys("Shift+G")
    camera.click("Along the ramp")
    camera.stroke((32, 0), (32, 50))
    pick(camera, 5)
    filled_ellipse(camera, (40, 24), (53, 37))
    for colour, corners in (
        (25, [(0, 44), (14, 24), (24, 38), (31, 31), (46, 46), (63, 39), (63, 63), (0, 63), (0, 44)]),
        (0, [(0, 55), (16, 50), (38, 54), (63, 49), (63, 63), (0, 63), (0, 55)]),
    ):
        pick(camera, colour)
        camera.press_keys("D")
        camera.stroke(*corners)
    camera.press_keys("S")
    return camera.sheet_shot()


@scene
def tiles(camera):
    new_sheet(camera, 16, 1)
    pick(camera, 21)
    camera.press_keys("G")
    camera.stroke((1, 1))
    camera.menu("view.tile_both")
    camera.look_at(camera.document.sheet.rect, 6)
    camera.press_keys("B")
    shots = []
    for colour, wave in (
        (22, [(2, 4), (5, 6), (8, 6), (11, 3), (13, 5), (16, 6), (18, 4)]),
        (22, [(8, 12), (11, 14), (14, 14), (18, 11), (21, 14), (24, 12)]),
        (24, [(10, 3), (11, 2), (12, 3)]),
        (23, [(1, 11), (2, 10), (3, 11)]),
    ):
        pick(camera, colour)
        camera.press(camera.viewer, camera.on_sheet(*wave[0]))
        for point in wave[1:]:
            camera.move(camera.viewer, camera.on_sheet(*point))
            shots.append((camera.sheet_shot(margin=96), 200))
        camera.release(camera.viewer, camera.on_sheet(*wave[-1]))
    return [*shots, (shots[-1][0], 1500)]


@scene
def transform(camera):
    """Moss tips his cap."""
    camera.open_sample("layers")
    camera.choose_layer("cap")
    camera.stop_at(1)
    camera.editor.select(frames=(0,))
    camera.look_at(MOSS, 5)
    camera.press_keys("V", "Ctrl+T")
    shots = [(camera.sheet_shot(MOSS, 14), 900)]
    for angle in (5, 10, 15, 20, 25):
        camera.type_into("Angle", angle)
        shots.append((camera.sheet_shot(MOSS, 14), 200))
    camera.press_keys("Return")
    return [*shots, (camera.sheet_shot(MOSS, 14), 1400)]


@scene
def ramp(camera):
    choose_colour(camera, (250, 232, 140))
    camera.press_keys("X")
    choose_colour(camera, (40, 50, 110))
    return camera.dialog_shot("palette.ramp")


@scene
def adjust_colours(camera):
    camera.open_sample("layers")
    camera.choose_layer("cap")
    camera.stop_at(0)
    camera.look_at(MOSS, 4)
    return camera.dialog_shot(
        "palette.adjust", lambda _: camera.type_into("Hue", -90, then=None), beside=lambda: camera.sheet_shot(MOSS)
    )


def build_up_moss(camera, shoot):
    """Hides his layers, and shows them again from the bottom, with a shot after each."""
    names = [layer.name for layer in camera.document.sheet.layers if not layer.group]
    for showing in (False, True):
        for name in names:
            camera.choose_layer(name)
            camera.press_keys("Shift+X")
            if showing:
                shoot()


@scene
def layers(camera):
    camera.open_sample("layers")
    camera.stop_at(1)
    camera.panel("Layers")
    camera.look_at(MOSS, 5)
    shots = []

    def shoot():
        panel = camera.shot(camera.window.panels["Layers"])
        shots.append((in_a_row(camera.sheet_shot(MOSS), panel.crop((0, 14, panel.width, 290))), 500))

    build_up_moss(camera, shoot)
    return [(shots[-1][0], 2000), *shots[:-1]]


@scene
def variants(camera):
    camera.open_sample("layers")
    for name, new in {"blue": (70, 120, 230), "gold": (235, 175, 50), "violet": (150, 80, 210)}.items():
        variant = Variant(name, tuple((shade, moved_with(shade, CAP_REDS[1], new)) for shade in CAP_REDS))
        camera.editor.apply(name, lambda document, variant=variant: add_variant(document, variant))
    camera.stop_at(0)
    camera.window.preview.canvas.make_room(Size(300, 300))

    def fill_in(dialog):
        grid = dialog.findChild(SwatchGrid)
        camera.drag(grid, swatch(grid, grid.colours.index((*CAP_REDS[1], 255))))
        next(box for box in dialog.findChildren(QCheckBox) if box.text() == "With its shades").click()
        camera.move(grid, QPoint())

    return camera.dialog_shot("variants.edit", fill_in, beside=camera.preview_shot)


@scene
def effects(camera):
    camera.open_sample("layers")
    camera.choose_layer("Moss")
    camera.stop_at(1)
    camera.look_at(MOSS, 5)

    def fill_in(_):
        camera.click("Outline")
        camera.click("Drop shadow")

    return camera.dialog_shot("layer.effects", fill_in, beside=lambda: camera.sheet_shot(MOSS))
