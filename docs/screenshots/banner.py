"""The README's animation: four tasks side by side."""

from PIL import Image

from core.base.geometry import Rect
from screenshots.camera import captioned, in_a_row, scene
from screenshots.drawing import MOSS, build_up_moss, draw_apple
from tests.journeys.painter import new_sheet

SIDE, STEPS, HOLD = 192, 12, 3  # each step is held for so many pictures


@scene
def tasks(camera):
    def middle_of_preview():
        picture = camera.preview_shot()
        left, top = (picture.width - SIDE) // 2, (picture.height - SIDE) // 2
        return picture.crop((left, top, left + SIDE, top + SIDE))

    def cycle(animation):
        camera.editor.select(animation=animation)
        for step in range(len(camera.editor.steps)):
            camera.stop_at(animation, step)
            yield middle_of_preview()

    def held(shots):
        return [shots[min(at // HOLD, len(shots) - 1)] for at in range(STEPS * HOLD)]

    layers, apple = [], []
    camera.open_sample("layers")
    camera.press_keys("Ctrl+H")
    camera.stop_at(1)
    camera.look_at(MOSS, SIDE // MOSS.w)
    build_up_moss(camera, lambda: layers.append(camera.sheet_shot(MOSS)))

    camera.open_sample("pack")
    hop, hurt, idle = (list(cycle(animation)) for animation in range(3))

    camera.open_sample("restore")
    camera.wait(lambda: "enlarged" in camera.notices)
    blurry = Image.open(camera.editor.tab.path)
    blurry = blurry.crop((0, 0, blurry.height, blurry.height)).resize((SIDE, SIDE))
    camera.click("Restore")
    camera.settle()
    camera.dismiss_notices()
    camera.press_keys("Escape", "Enter")
    clean = []
    for frame in camera.document.frames.values():
        camera.look_at(frame.rect, SIDE // MOSS.w)
        clean.append(camera.sheet_shot(frame.rect))

    new_sheet(camera, 32, 1)
    camera.look_at(Rect(0, 0, 32, 32), SIDE // 32)
    draw_apple(camera, lambda: apple.append(camera.sheet_shot()))

    columns = {
        "Layers, there and back": held(layers[-1:] + layers),
        "Packs into your engine": (idle + hop + hurt) * 2,
        "Blurry art, restored": [blurry] * 18 + clean * 3,
        "Draw while it plays": held(apple[-1:] + apple),
    }
    rows = zip(*columns.values(), strict=True)
    return [(in_a_row(*map(captioned, row, columns)), 120) for row in rows]
