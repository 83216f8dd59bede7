"""The stage: its menu, its panel, and the preview's switch between the animation and the stage."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from app.window import Window
from core.base.geometry import Rect
from core.commands.stage import add_actor, add_four_modes, duplicate_actor, put_clip, remove_actor
from core.model.document import Document
from widgets.common.controls import SegmentedControl
from widgets.common.settings import Layout
from widgets.preview.full_screen import FullScreen
from widgets.session.actions import Menu
from widgets.shell.layouts import Panel
from widgets.stage.controller import StageController
from widgets.stage.input import StageInput
from widgets.stage.overlay import StageOverlay
from widgets.stage.performance_overlay import PerformanceOverlay

_SCENES = {False: ("Preview", "The selected animation, on the spot"), True: ("Stage", "Actors that move as in a game")}
_SWITCHES = {
    "overlaps": ("Light Up Overlaps", "Yellow where boxes overlap, red where masks do"),
    "metered": ("Performance Overlay", "Frame rates, frame times, actors and dropped ticks"),
    "dirty_regions": ("Dirty Regions", "Tint what each picture redraws"),
    "uncapped": ("Uncapped", "Redraw the whole stage as often as the machine can. Actors keep their speed"),
}
_IN_FULL_SCREEN = ("stage.", "play.", "blit.", "edit.undo", "edit.redo", "file.save", "file.quit")


def install(window: Window) -> None:
    controller = StageController(window.editor, window.playback, window.preview)
    StageOverlay(controller)
    PerformanceOverlay(controller)
    _add_scene_switch(window, controller)
    _add_actors(window, controller, StageInput(controller))
    _add_clips(window, controller)
    _add_display(window, controller)
    _add_full_screen(window, controller)
    controller.changed.connect(window.ui_actions.refresh)

    def build_panel() -> QWidget:
        from widgets.stage.panel import StagePanel

        return StagePanel(controller, window.ui_actions)

    window.add_panel(Panel.STAGE, build_panel)


def _add_scene_switch(window: Window, controller: StageController) -> None:
    scenes = SegmentedControl("Show", _SCENES)
    scenes.chosen.connect(controller.show)
    scenes.chosen.connect(lambda stage: stage and window.show_panel(Panel.STAGE))
    controller.changed.connect(lambda: scenes.show_value(controller.shown))
    window.layouts.switched.connect(lambda: controller.show(window.layouts.current is Layout.TEST))
    window.started.connect(lambda: controller.show(controller.shown or window.layouts.current is Layout.TEST))
    window.preview.heading.addWidget(scenes)
    window.ui_actions.add(
        "stage.show",
        "Show the Stage",
        lambda: controller.show(not controller.shown),
        menu=Menu.STAGE,
        group=0,
        keys="F6",
        checked=lambda: controller.shown,
    )


def _add_actors(window: Window, controller: StageController, stage_input: StageInput) -> None:
    actions = window.ui_actions
    add = partial(actions.add, menu=Menu.STAGE, contexts=("stage",))

    def add_one() -> None:
        controller.edit("Add actor", partial(add_actor, animation=controller.animation))

    def on_actor(label: str, command: Callable[..., Document]) -> bool:
        return bool(controller.actor) and controller.edit(label, partial(command, index=controller.selected))

    remove = partial(on_actor, "Remove actor", remove_actor)
    duplicate = partial(on_actor, "Duplicate actor", duplicate_actor)
    tip = "Steer with the arrow keys or a click. A attacks, D dies, R restarts"
    add(
        "stage.play_test",
        "Play-test",
        controller.play_test,
        group=1,
        keys="F5",
        icon="gamepad-variant-outline",
        tip=tip,
    )
    add("stage.restart", "Restart", controller.restart, group=2, keys="Shift+F5", icon="restart")
    tip = "Put the selected animation on the stage"
    add("stage.add_actor", "Add Actor", add_one, group=10, icon="account-plus-outline", tip=tip)
    add(
        "stage.four_modes",
        "Four Modes Side by Side",
        lambda: controller.edit("Four modes", partial(add_four_modes, animation=controller.animation)),
        group=11,
        icon="view-column-outline",
        tip="The selected animation in copy, key, mask and alpha mode",
    )
    add = partial(add, enabled=lambda: controller.actor)
    add("stage.duplicate_actor", "Duplicate Actor", duplicate, group=12, icon="content-duplicate")
    add("stage.remove_actor", "Remove Actor", remove, group=13, icon="delete-outline")
    actions.route("edit.delete", controller.canvas, lambda: controller.shown and remove())
    actions.route("edit.duplicate", controller.canvas, lambda: controller.shown and duplicate())
    stage_input.menu_wanted.connect(lambda at: actions.show_context_menu("stage", at))


def _add_clips(window: Window, controller: StageController) -> None:
    add = partial(window.ui_actions.add, menu=Menu.STAGE, group=20)

    def add_one() -> None:
        (width, height), count = controller.stage.size, len(controller.stage.clips)
        clip = Rect(width // 4 + 8 * count, height // 4 + 8 * count, max(1, width // 2), max(1, height // 2))
        if controller.edit("Add clip rectangle", partial(put_clip, index=count, clip=clip)):
            controller.select_clip(count)

    def remove() -> bool:
        command = partial(put_clip, index=controller.clip, clip=None)
        return bool(controller.stage.clips) and controller.edit("Remove clip rectangle", command)

    add(
        "stage.drawing_clips",
        "Draw Clip Rectangles",
        partial(controller.switch, "drawing_clips"),
        icon="crop",
        tip="Drag on the stage to draw, move or resize them. Shift+drag draws one at any time",
        checked=lambda: controller.drawing_clips,
        contexts=("stage",),
    )
    add("stage.add_clip", "Add Clip Rectangle", add_one, icon="plus")
    add(
        "stage.remove_clip",
        "Remove Clip Rectangle",
        remove,
        icon="delete-outline",
        enabled=lambda: controller.stage.clips,
    )
    window.ui_actions.route(
        "edit.delete", controller.canvas, lambda: controller.shown and controller.drawing_clips and remove()
    )


def _add_display(window: Window, controller: StageController) -> None:
    add = partial(window.ui_actions.add, menu=Menu.STAGE, contexts=("stage",))
    for name, (text, tip) in _SWITCHES.items():
        toggle, on = partial(controller.switch, name), partial(controller.is_on, name)
        add(f"stage.{name}", text, toggle, group=30, tip=tip, checked=on)
    add(
        "stage.opengl",
        "Present with OpenGL",
        lambda: controller.use_opengl(controller.canvas.gl is None),
        group=31,
        checked=lambda: controller.canvas.gl is not None,
    )


def _add_full_screen(window: Window, controller: StageController) -> None:
    screens: list[FullScreen] = []

    def leave() -> None:
        for screen in screens[:]:
            screen.close()

    def toggle() -> None:
        if screens:
            leave()
            return
        actions = [entry.action for id, entry in window.ui_actions.entries.items() if id.startswith(_IN_FULL_SCREEN)]
        screens.append(FullScreen(window.preview, actions))
        screens[0].left.connect(screens.clear)

    tip = "Escape comes back"
    add = partial(window.ui_actions.add, menu=Menu.STAGE, contexts=("stage",))
    add("stage.full_screen", "Full Screen", toggle, group=40, keys="F11", icon="fullscreen", tip=tip)
    window.closing.connect(leave)
    window.closing.connect(lambda: controller.canvas.use_opengl(False))
