"""Pictures of timing and animating."""

import numpy as np
from PIL import Image
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QDialog

import resources
from core.base.geometry import Rect, Size
from core.commands.cels import CelPlace, set_cels
from core.importers.opening import OpenOptions
from core.model.grid import Grid
from core.model.layer import UserData
from screenshots.camera import captioned, in_a_row, scene
from screenshots.drawing import filled_ellipse, pick
from tests.journeys.painter import choose_colour, new_sheet
from tests.journeys.timeline_hands import Hands
from widgets.cels.grid import CelGrid
from widgets.common.user_data_field import LABEL_COLOURS

ROOMY = Size(340, 260)


@scene
def retime(camera):
    camera.open_sample("pack")
    camera.stop_at(0, 4)
    camera.menu("timeline.zoom_out")
    hands, shots = Hands(camera), []
    start = hands.on_edge(5)
    shots.append((camera.shot(camera.window.timeline_dock), 900))
    camera.press(hands.track, start)
    for ticks in range(1, 7):
        camera.move(hands.track, at := start + QPointF(ticks / 60 * hands.track.scale.zoom, 0))
        shots.append((camera.shot(camera.window.timeline_dock), 160))
    camera.release(hands.track, at)
    return [*shots, (camera.shot(camera.window.timeline_dock), 1500)]


@scene
def cel_grid(camera):
    camera.window.resize(1366, 900)
    camera.open_sample("layers")
    note = UserData("redraw", LABEL_COLOURS["Orange"])
    camera.editor.apply("Note", lambda document: set_cels(document, [CelPlace(4, 3)], user_data=note))
    camera.stop_at(0, 1)
    (grid := camera.window.findChild(CelGrid)).setFocus()
    grid.edits.select([0], [1])
    return camera.shot(camera.window.timeline_dock)


@scene
def steady(camera):
    """The slime's idle, with its frames knocked out of place."""
    strip = np.array(Image.open(resources.FOLDER / "samples" / "slime" / "Idle.png"))
    shifts = [(0, 0), (3, -2), (-2, 0), (2, -3), (-3, -1), (1, -2)]
    frames = [np.roll(frame, shift, (1, 0)) for frame, shift in zip(np.hsplit(strip, 6), shifts, strict=True)]
    Image.fromarray(np.hstack(frames)).save(path := camera.folder / "shaky.png")
    camera.window.documents.open([path], OpenOptions(grid=Grid(Size(32, 32))))
    camera.settle()

    def cycle(caption):
        for step in range(len(frames)):
            camera.stop_at(0, step)
            picture = camera.preview_shot()
            yield captioned(
                picture.crop((picture.width // 2 - 110, 0, picture.width // 2 + 110, picture.height)), caption
            )

    before = list(cycle("before"))
    camera.editor.select(frames=(), steps=())
    camera.menu("frame.align_steady")
    camera.settle()
    camera.menu("view.trail")  # which aligning turns on
    return [(in_a_row(*pair), 130) for pair in zip(before, cycle("after Steady"), strict=True)]


@scene
def boxes(camera):
    camera.dismiss_notices()
    camera.stop_at(2, 2)
    camera.editor.select(frames=(16,))
    camera.press_keys("H")
    camera.look_at(rect := Rect(48, 96, 144, 48), 4)
    return camera.sheet_shot(rect, 2)


@scene
def points(camera):
    """Each frame's point, from one that was placed."""
    camera.open_sample("layers")
    camera.stop_at(1)
    camera.editor.select(frames=(6,))
    camera.press_keys("J")
    camera.stroke((33, 48 + 36))
    camera.menu("frame.track_point")
    camera.settle()
    camera.dismiss_notices()
    camera.look_at(rect := camera.row_of(1)._replace(w=4 * 48), 4)
    return camera.sheet_shot(rect, 2)


@scene
def across(camera):
    """A flower on the cap."""
    camera.open_sample("layers")
    camera.stop_at(1)
    camera.look_at(rect := camera.row_of(1)._replace(w=4 * 48), 4)
    camera.press_keys("Shift+N", "B", "A")
    shots = [(camera.sheet_shot(rect, 2), 700)]
    for colour, strokes in (
        ((56, 135, 90), [[(20, 59), (20, 55)], [(21, 57), (22, 56)]]),
        ((255, 255, 255), [[(18, 53), (22, 53)], [(20, 51), (20, 54)], [(19, 52), (21, 52), (21, 54), (19, 54)]]),
        ((255, 208, 79), [[(20, 53)]]),
    ):
        choose_colour(camera, colour)
        for stroke in strokes:
            camera.stroke(*stroke)
            shots.append((camera.sheet_shot(rect, 2), 450))
    return [*shots, (shots[-1][0], 1800)]


@scene
def onion(camera):
    camera.open_sample("pack")
    camera.window.preview.canvas.make_room(ROOMY)
    camera.press_keys("F3")
    camera.stop_at(0, 6)
    return camera.preview_shot()


@scene
def in_betweens(camera):
    new_sheet(camera, 48, 1)
    pick(camera, 14)
    filled_ellipse(camera, (2, 38), (9, 45))
    camera.press_keys("Alt+N", "V")
    camera.stroke((48 + 5, 41), (48 + 41, 41))
    camera.press_keys("Escape", "F3")
    camera.stop_at(0)
    camera.editor.select(steps=(0, 1))
    canvas = camera.window.preview.canvas
    canvas.make_room(ROOMY)
    camera.press_keys("Shift+I")
    dialog = camera.window.findChild(QDialog, "in-betweens")
    camera.type_into(camera.find("New steps", dialog), 5, then="Tab")
    camera.pause(0.5)
    middle = QPointF(*canvas.picture.origin) + QPointF(0, -6)
    camera.drag(canvas, *map(canvas.transform(canvas.picture).map, (middle, middle - QPointF(0, 30))))
    shots = []
    for step in range(len(camera.editor.steps)):
        camera.stop_at(0, step)
        shots.append((in_a_row(camera.shot(dialog), camera.preview_shot()), 160))
    dialog.reject()
    return shots
