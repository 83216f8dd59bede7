"""Pictures of testing and exporting."""

from PIL import Image

import resources
from app.cli.main import main as spriteloom
from core.base.geometry import Size
from screenshots.camera import captioned, in_a_row, scene
from tests.journeys.test_checks import click_row, summary
from tests.journeys.test_export import caught_up, name_it

SHEET, MEADOW = (resources.FOLDER / "samples" / name for name in ("pip.png", "meadow.png"))
DIALOG = 820, 520


def run(*words):
    assert spriteloom([str(word) for word in words]) == 0


def rendered(camera, *options):
    """Pip's attack, on the meadow."""
    path = camera.folder / "render.png"
    run("render", SHEET, "-o", path, "--frame", 16, "--background", MEADOW, "--at", "136,96", *options)
    return Image.open(path).crop((136, 96, 184, 144))


def strip(pictures):
    return in_a_row(
        *(captioned(each.resize((144, 144), Image.Resampling.NEAREST), name) for name, each in pictures.items())
    )


@scene
def blit_modes(camera):
    modes = {"copy": ["copy"], "key": ["key"], "mask": ["mask"], "mask, raw": ["mask", "--raw"], "alpha": ["alpha"]}
    return strip({name: rendered(camera, "--mode", *words) for name, words in modes.items()})


@scene
def masks(camera):
    parts, paths = {}, {part: camera.folder / f"{part}.png" for part in ("mask", "sprite")}
    for convention in ("and-or", "or-and"):
        run("mask", SHEET, "-o", paths["mask"], "--sprite", paths["sprite"], "--convention", convention)
        parts |= {f"{convention} {part}": Image.open(path).crop((96, 96, 144, 144)) for part, path in paths.items()}
    return strip(parts | {"result of either": rendered(camera, "--mode", "mask")})


@scene
def stage(camera):
    camera.dismiss_notices()
    camera.window.resize(1366, 560)
    camera.press_keys("Shift+F3")
    camera.menu("stage.four_modes")
    camera.pause(2.4)
    return camera.shot(camera.window.preview_dock, camera.window.panels["Stage"])


@scene
def checks(camera):
    """Pip with a hole and a stray pixel."""
    sheet = Image.open(SHEET)
    sheet.paste(0, (20, 17, 23, 20))
    sheet.putpixel((54, 6), 21)
    sheet.save(path := camera.folder / "pip.png")
    camera.drop(path)
    summary(camera)
    click_row(camera, "Frame 0")
    camera.look_at(rect := camera.document.frames[0].rect._replace(w=96), 4)
    panel = camera.shot(camera.window.panels["Checks"])
    return in_a_row(camera.sheet_shot(rect, 2), panel.crop((0, 14, panel.width, panel.height)))


@scene
def polygons(camera):
    camera.open_sample("pack")
    camera.stop_at(2)
    camera.press_keys("Shift+F7")
    camera.window.preview.canvas.make_room(Size(340, 260))
    camera.click("Convex")
    camera.pause(1)
    return camera.shot(camera.window.preview)


def export_dialog(camera, format, name, action="file.export", then=lambda: None):
    def fill_in(_):
        camera.choose("Format", format)
        then()
        name_it(camera, name)
        caught_up(camera)

    return camera.dialog_shot(action, fill_in, DIALOG)


@scene
def export(camera):
    camera.open_sample("layers")
    camera.editor.select(animation=1)
    return export_dialog(camera, "GIF", "/art/moss-walk.gif", then=lambda: camera.type_into("Scale", 4, then="Tab"))


@scene
def atlas(camera):
    def tick():
        camera.click("Trim clear edges")
        camera.click("Power of two")

    return export_dialog(camera, "JSON atlas (hash)", "/game/pip.json", then=tick)


@scene
def godot(camera):
    camera.open_sample("pack")
    return export_dialog(camera, "Godot 4 scene", "/game/slime.tscn")


@scene
def export_mask(camera):
    camera.open_sample("sheet")
    return export_dialog(camera, "Mask", "/art/pip-mask.png", "file.export_mask")
