"""What all the painting tools share: the two colours, the switches, the selected pixels and the current frame."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from core.base.geometry import Point, Rect
from core.commands.default_palette import STARTER_COLOURS
from core.commands.inks import CLEAR, Ink, darkest_ink
from core.commands.pixels import MASK
from core.imaging.region import Region
from core.model.animation import Frame, shift_between
from core.model.change import Change, ChangeKind
from core.model.document import Document
from core.tools.brush import BrushPicture
from core.tools.paint import InkOptions, Paint
from core.tools.picker import FIGURE_INK
from core.tools.selection import PixelSelection
from core.tools.swatch_run import SwatchRun
from core.tools.target import Target, frame_holding, place_at, with_other_cels
from widgets.painting.part_tracker import PartTracker
from widgets.session.editor import Editor
from widgets.session.playback import Playback
from widgets.viewer.select_tool import show_in_preview
from widgets.viewer.sheet_tiles import ViewMode
from widgets.viewer.viewer import SheetViewer


@dataclass(frozen=True)
class Switches:
    in_frame: bool = True
    across: bool = False
    follow: bool = True  # an edit across frames follows the art, and not the pivot
    mirror_x: bool = False
    mirror_y: bool = False


class PaintContext(QObject):
    inks_changed = Signal()
    switches_changed = Signal()
    region_changed = Signal()

    def __init__(self, editor: Editor, viewer: SheetViewer, playback: Playback) -> None:
        super().__init__(editor)
        self.editor, self.viewer, self.playback = editor, viewer, playback
        self.switches = Switches()
        self.tracker = PartTracker(editor, lambda: self.switches.follow)
        self._default_ink = self._first_ink()
        self.colours = [self._default_ink, CLEAR]  # for the left and right buttons
        self.focus: int | None = None  # the id of the one frame that is shown, in focus mode
        self.wraps = (False, False)  # whether that frame is tiled across, and down
        self.ink_options = InkOptions()
        self.brush_picture: BrushPicture | None = None
        self._mask_inks = [FIGURE_INK, CLEAR]
        self._tab = editor.tab  # the one that the last change was in
        self._visited: int | None = None
        self._chosen = editor.selection.frames
        self._float_target: object = None
        self._linked: tuple[object, object, dict[int, Frame]] = (None, None, {})
        editor.changed.connect(self._follow_change)
        editor.selection_changed.connect(self._follow_float_target)
        editor.selection_changed.connect(self._follow_frame)
        viewer.view_changed.connect(self._follow_float_target)
        viewer.view_changed.connect(self.inks_changed)

    @property
    def on_mask(self) -> bool:
        """The tools paint what the viewer shows."""
        return self.viewer.view in (ViewMode.MASK, ViewMode.TINTED)

    @property
    def layer(self) -> int:
        return MASK if self.on_mask else self.editor.selection.layer

    @property
    def inks(self) -> list[Ink]:
        """What the two buttons paint with."""
        return self._mask_inks if self.on_mask else self.colours

    @property
    def pixels(self) -> PixelSelection:
        return self.editor.tab.state(PixelSelection)

    @property
    def frame(self) -> Frame | None:
        """The frame that the artist last chose or painted; else the one paused on, or the animation's first."""
        frames, chosen = self.editor.document.frames, self.editor.selection.frames
        for id in (self.focus, self._visited if self._visited in chosen else None, *chosen[-1:]):
            if id is not None and id in frames:
                return frames[id]
        if (animation := self.editor.animation) and animation.steps:
            return frames[animation.steps[0].frame] if self.playback.playing else self.playback.frame
        return next(iter(frames.values()), None)

    @property
    def step(self) -> int | None:
        """The step of the current animation that shows the current frame, if one does."""
        frame, shown = self.frame, [step.frame for step in self.editor.steps]
        if frame is None or frame.id not in shown:
            return None
        likely = (*reversed(self.editor.selection.steps), self.playback.step, shown.index(frame.id))
        return next(step for step in likely if step is not None and shown[step] == frame.id)

    @property
    def linked(self) -> dict[int, Frame]:
        """What an edit across frames reaches: the selected frames if there are several, else the animation's."""
        editor = self.editor
        frames, chosen, animation = editor.document.frames, editor.selection.frames, editor.animation
        source = chosen if len(chosen) > 1 else animation
        if self._linked[0] is not source or self._linked[1] is not frames:
            playing = [step.frame for step in editor.steps]
            # Those in the preview come first, since only the first few show a stroke while it is being drawn.
            ids = sorted(chosen, key=set(playing).__contains__, reverse=True) if len(chosen) > 1 else playing
            self._linked = source, frames, {id: frames[id] for id in ids}
        return self._linked[2]

    def set_colour(self, ink: Ink, secondary: bool = False) -> None:
        self.colours[secondary] = ink
        self.inks_changed.emit()

    @property
    def ramp(self) -> tuple[Ink, ...]:
        """The run of swatches that is selected in the Palette panel, in the order that it was dragged. May be empty."""
        return self.editor.tab.state(SwatchRun).inks(self.editor.document)

    def set_ramp(self, run: SwatchRun) -> None:
        own = self.editor.tab.state(SwatchRun)
        own.places, own.colours = run.places, run.colours
        self.inks_changed.emit()

    def set_ink(self, ink: Ink, secondary: bool = False) -> None:
        self.inks[secondary] = ink
        self.inks_changed.emit()

    def set_ink_options(self, **fields: Any) -> None:
        self.ink_options = replace(self.ink_options, **fields)
        self.inks_changed.emit()

    def set_brush_picture(self, picture: BrushPicture | None) -> None:
        self.brush_picture = picture
        self.inks_changed.emit()

    def paint(self, secondary: bool) -> Paint:
        """What a button paints with: its colour, the ink and the pattern."""
        return self.ink_options.paint(self.editor.document, self.layer, self.inks, self.ramp, secondary)

    def swap_inks(self) -> None:
        self.inks.reverse()
        self.inks_changed.emit()

    def toggle(self, switch: str) -> None:
        self.switches = replace(self.switches, **{switch: not getattr(self.switches, switch)})
        self._follow_float_target()
        self.switches_changed.emit()
        self.viewer.update()

    def select_region(self, region: Region | None) -> None:
        self.pixels.select(region)
        self.region_changed.emit()

    def select_found(self, find: Callable[[Document], Region | None], pixels: int) -> None:
        """`select_region` for one that may be slow to find. Its frame becomes the current one."""
        tab = self.editor.tab

        def done(region: Region | None) -> None:
            if tab is self.editor.tab:
                self.select_region(region)
                if region is not None and self.focus is None:
                    self.visit(frame_holding(tab.document, region.rect))

        self.editor.compute("Selecting", lambda document, _: find(document), done, pixels)

    def visit(self, frame: Frame | None) -> None:
        """Make it the current frame, and have the preview show it."""
        if frame is not None:
            self._visited, chosen = frame.id, self.editor.selection.frames
            kept = frame.id in chosen or (self.switches.across and len(chosen) > 1)
            show_in_preview(self.editor, self.playback, frame.id)
            self._chosen = chosen if kept else (frame.id,)  # a tool on another frame does not fetch the selection
            self.editor.select(frames=self._chosen)

    def selection_mover(self) -> Callable[[Frame], None]:
        """A callback that moves the current pixel selection to the same place in a frame, unless it spans frames."""
        region = self.pixels.region
        home = frame_holding(self.editor.document, region.rect) if region else None

        def move_to(frame: Frame) -> None:
            if region and home and home is not frame and region.rect.w <= home.rect.w and region.rect.h <= home.rect.h:
                self.select_region(region.moved(*shift_between(home, frame)))

        return move_to

    def target_at(self, at: Point, reach: int = 0) -> Target:
        """Where a tool that is pressed at this point would paint."""
        if self.focus is not None:
            return self.frame_target()
        frame, bounds = place_at(self.editor.document, at, reach)
        target = self._target(frame, bounds)
        return target if self.switches.in_frame or target.others else replace(target, bounds=self._sheet)

    def begin_at(self, at: Point, reach: int = 0) -> Target:
        """`target_at`, for a press: the frame becomes the current one, and the art there is followed."""
        self.visit(self.target_at(at, reach).frame)
        return self.tracker.aim(self.target_at(at, reach), Region.of(Rect(*at, 1, 1).grown(reach)), wait=False)

    def frame_target(self) -> Target:
        frame = self.frame
        target = self._target(frame, frame.rect if frame else self._sheet)
        return replace(target, wrap_x=self.wraps[0], wrap_y=self.wraps[1])

    def selection_target(self) -> Target:
        """For a command on the selected pixels or, if there are none, on the current frame."""
        target = self.untracked_selection_target()
        if target.selection is None:
            return target
        return (
            self.tracker.aim_as_before(target) if self.pixels.floating else self.tracker.aim(target, target.selection)
        )

    def untracked_selection_target(self) -> Target:
        if self.pixels.region is None or self.focus is not None:
            return self.frame_target()
        frame = frame_holding(self.editor.document, self.pixels.region.rect)
        return self._target(frame, frame.rect if frame else self._sheet)

    @property
    def _sheet(self) -> Rect:
        return self.editor.document.sheet.rect

    def _target(self, frame: Frame | None, bounds: Rect) -> Target:
        switches = self.switches
        others: tuple[Frame, ...] = ()
        if switches.across and frame and (frame.id in self.linked or len(self.editor.selection.frames) > 1):
            reached = (other for other in self.linked.values() if other is not frame)
            layers = [MASK] if self.on_mask else self.editor.selection.layers
            others = tuple(with_other_cels(self.editor.document, layers, frame, reached))
        region, fenced = self.pixels.region, self.focus is not None
        return Target(
            self.layer, bounds, frame, others, region, switches.mirror_x, switches.mirror_y, fenced, switches.in_frame
        )

    def _follow_change(self, change: Change) -> None:
        switched, self._tab = self._tab is not self.editor.tab, self.editor.tab
        region = self.pixels.region
        self._chosen = self.editor.selection.frames
        self.pixels.follow(self.editor.document, resized=ChangeKind.SIZE in change.kinds and not switched)
        if switched or self.pixels.region is not region:
            self.region_changed.emit()
        if switched and self.colours[0] is self._default_ink:
            self._default_ink = self._first_ink()
            self.set_colour(self._default_ink)
        elif ChangeKind.PALETTE in change.kinds and not switched:
            self._follow_palette()

    def _first_ink(self) -> Ink:
        """The default colour: the sheet's darkest, so that a first stroke adds nothing to a palette."""
        return darkest_ink(self.editor.document) or Ink(STARTER_COLOURS[0])

    def _follow_palette(self) -> None:
        """Keeps a chosen palette entry chosen when its colour changes, as by an undo or a palette swap."""
        palette = self.editor.document.sheet.palette or ()
        for place, ink in enumerate(self.colours):
            if ink.entry is not None and ink.entry < len(palette) and ink.colour not in palette:
                self.set_colour(Ink(palette[ink.entry], ink.entry), secondary=bool(place))

    def _follow_frame(self) -> None:
        """The selection goes along to a frame that is stepped to. In focus mode it moves with the view instead."""
        before, self._chosen = self._chosen, self.editor.selection.frames
        if self._chosen != before and len(self._chosen) == 1 and self.focus is None:
            self.selection_mover()(self.editor.document.frames[self._chosen[0]])

    def _follow_float_target(self) -> None:
        """Drops floating pixels when the layers, Mirror or the linked frames change."""
        switches = self.switches
        layers, mirrors = self.editor.selection.layers, (switches.mirror_x, switches.mirror_y)
        target = self.layer, layers, mirrors, switches.across and self.linked.keys()
        if target != self._float_target:
            self._float_target = target
            self.select_region(self.pixels.region)
