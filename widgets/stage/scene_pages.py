"""The Stage panel's pages for the stage itself: its size, background and clip rectangles, and how it is shown."""

from functools import partial
from typing import Any

from core.base.geometry import Rect, Size
from core.commands.stage import put_clip, resize_stage, set_background
from core.model.document import Document
from core.model.stage import MAX_SPEED, MAX_STAGE_SIDE, PRESETS, Background, Fit
from widgets.common.controls import SegmentedControl, action_button, label
from widgets.preview.background_button import BackgroundButton
from widgets.session.actions import Actions
from widgets.stage.controller import StageController
from widgets.stage.page import Read, StagePage, Write

_SIZES: dict[Size | None, str] = {None: "Custom", **{size: f"{size.w} × {size.h}" for size in PRESETS}}
_FITS = {Fit.FIXED: "Fixed", Fit.TILED: "Tiled", Fit.SCROLLING: "Scrolling"}
_PRESENTATIONS = {
    False: ("Raster", "Present from system memory, repainting only what changed"),
    True: ("OpenGL", "Present from video memory, scaled on the GPU, with vsync"),
}


class ScenePage(StagePage):
    def __init__(self, controller: StageController, actions: Actions) -> None:
        super().__init__(controller)
        self._add_size()
        self._add_background()
        self._add_clips(actions)

    def _add_size(self) -> None:
        def size() -> Size:
            return self.controller.stage.size

        resize = self.editing("Stage size", resize_stage)
        sides = self.numbers({"w": "Stage width", "h": "Stage height"}, (1, MAX_STAGE_SIDE), size, resize)
        presets = self.choice("Resolution", lambda: _SIZES, size, lambda to: resize(to) if to else sides[0].setFocus())
        self.add("Resolution", presets)
        self.add(" ", sides[0], "×", sides[1])

    def _add_background(self) -> None:
        def background() -> Background:
            return self.controller.stage.background

        def field(name: str) -> tuple[Read, Write]:
            put = self.editing("Background", lambda document, value: set_background(document, **{name: value}))
            return lambda: getattr(background(), name), put

        def kind() -> str:
            return "Image…" if background().image else "Colour…" if background().colour else "Checkerboard…"

        button = BackgroundButton(self.controller.editor, with_text=True)
        self.on_refresh(lambda: button.setText(kind()))
        fit = self.choice("Background fit", lambda: _FITS, *field("fit"), "How the background image covers the stage")
        self.on_refresh(lambda: fit.setEnabled(background().image is not None))
        self.add("Background", button, fit)
        speeds = self.numbers(
            {"x": "Scroll x", "y": "Scroll y"}, (-MAX_SPEED, MAX_SPEED), *field("velocity"), "In pixels a second"
        )
        self.add("Scroll", *speeds, when=lambda: background().image and background().fit is Fit.SCROLLING)

    def _add_clips(self, actions: Actions) -> None:
        controller = self.controller

        def clip() -> Rect:
            return controller.stage.clips[controller.clip] if controller.stage.clips else Rect(0, 0, 1, 1)

        def put(document: Document, rect: Rect) -> Document:
            return put_clip(document, max(controller.clip, 0), rect)

        def listed() -> dict[Any, str]:
            return {index: f"Rectangle {index + 1}" for index in range(len(controller.stage.clips))} or {0: "None"}

        chooser = self.choice("Clip rectangle", listed, lambda: controller.clip, controller.select_clip)
        self.on_refresh(lambda: chooser.setEnabled(bool(controller.stage.clips)))
        ids = "stage.drawing_clips", "stage.add_clip", "stage.remove_clip"
        self.add("Clipping", chooser, *(action_button(actions[id]) for id in ids))
        change = self.editing("Clip rectangle", put)
        boxes = self.numbers({"x": "Clip x", "y": "Clip y"}, (-MAX_STAGE_SIDE, MAX_STAGE_SIDE), clip, change)
        boxes += self.numbers({"w": "Clip width", "h": "Clip height"}, (1, MAX_STAGE_SIDE), clip, change)
        self.add(" ", *boxes, when=lambda: controller.stage.clips)
        hint = "Shift+drag on the stage to draw clip rectangles. Actors then show only inside them."
        self.add("", label(hint, "hint", wrap=True), when=lambda: not controller.stage.clips)


class DisplayPage(StagePage):
    def __init__(self, controller: StageController, actions: Actions) -> None:
        super().__init__(controller)
        presentation = SegmentedControl("Present by", _PRESENTATIONS)
        presentation.chosen.connect(controller.use_opengl)
        self.on_refresh(lambda: presentation.show_value(controller.canvas.gl is not None))
        self.add("Present by", presentation)
        for name in ("overlaps", "metered", "dirty_regions", "uncapped"):
            action = actions[f"stage.{name}"]
            self.add("", self.switch(action.text().capitalize(), action, partial(controller.is_on, name)))
