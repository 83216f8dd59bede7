"""The timeline dock and the Animation menu: playing, retiming, and the list of animations."""

from collections.abc import Callable
from functools import partial
from typing import Any

from app.window import Window
from core.base.geometry import Point
from core.commands.steps import Ease
from core.model.animation import Frame
from core.playback.animation_scene import AnimationScene
from core.playback.view_settings import Pinned
from core.timing.durations import Unit
from widgets.common.theme import icon
from widgets.painting.pixel_tool import PixelTool
from widgets.session.actions import Menu
from widgets.session.typed_field import TypedField
from widgets.timeline.animation_column import AnimationColumn
from widgets.timeline.animation_edits import AnimationEdits
from widgets.timeline.animation_list import AnimationList
from widgets.timeline.onion_settings import OnionSettings
from widgets.timeline.panel import TimelinePanel
from widgets.timeline.step_edits import StepEdits
from widgets.timeline.step_thumbnails import StepThumbnails
from widgets.timeline.track import Track
from widgets.timeline.track_input import TrackInput

_EASE_TIPS = {
    Ease.IN: "Start slowly and speed up",
    Ease.OUT: "Start quickly and slow down",
    Ease.IN_OUT: "Linger at both ends",
    Ease.EVEN: "Give each step the same time",
}
_TRACK_HINT = (
    "Drag an edge to retime, a step to move it (Ctrl copies), the ruler to scrub. Double-click to type a duration."
)
_ZOOM_STEP = 1.5


def install(window: Window) -> None:
    actions = window.ui_actions
    steps, animations = StepEdits(window.editor, window.playback), AnimationEdits(window.editor)
    track = Track(steps, StepThumbnails(window.thumbnails))
    listing = AnimationList(animations, StepThumbnails(window.thumbnails))
    onion = OnionSettings(window.editor, window.playback)
    _add_playing(window, track)
    _add_views(window, onion)
    _add_step_edits(window, steps)
    _add_animation_edits(window, animations, listing)
    _add_track_views(window, track)
    column = AnimationColumn(animations, listing, actions)
    panel = TimelinePanel(window.timeline_dock, column, track, actions, onion.button())
    _add_typing(window, panel)
    _route(window, panel, animations)
    steps.frame_chosen.connect(partial(_reveal, window))
    window.started.connect(lambda: track.setStatusTip(_TRACK_HINT))  # any sooner, Qt shows it over the tool's hint
    track_input = TrackInput(track, partial(select_none, window, lambda: steps.select(())))
    track_input.context_menu_wanted.connect(partial(actions.show_context_menu, "steps"))
    listing.customContextMenuRequested.connect(
        lambda at: actions.show_context_menu("animations", listing.viewport().mapToGlobal(at))
    )


def select_none(window: Window, deselect: Callable[[], object]) -> None:
    """Deselects the pixels if any are selected, and otherwise calls `deselect`."""
    if window.paint_context.pixels.region is not None:
        window.paint_context.select_region(None)
    else:
        deselect()


def _reveal(window: Window, frame: Frame) -> None:
    x, y, w, h = frame.rect
    if not window.viewer.visible_rect.contains(Point(x + w // 2, y + h // 2)):
        window.viewer.reveal(frame.rect)


def _add_playing(window: Window, track: Track) -> None:
    playback, actions, steps = window.playback, window.ui_actions, track.edits
    add = partial(actions.add, menu=Menu.ANIMATION)
    toggle = add(
        "play.toggle",
        "Play or Pause",
        lambda: playback.set_playing(not playback.playing),
        group=0,
        keys=("Return", "Enter"),
        icon="pause",
    )

    def go(move: partial[None]) -> None:
        move()
        for step in steps.selected[-1:]:
            track.reveal(step)

    def jump_to(step: int) -> None:
        """In focus mode the preview plays on."""
        if window.paint_context.focus is None:
            playback.set_playing(False)
        steps.select([step % len(steps.steps)])

    def step_by(count: int) -> None:
        """While painting, steps from the painted frame and not the play head."""
        focused = window.paint_context.focus is not None
        painting = focused or (isinstance(window.viewer.tool, PixelTool) and window.editor.selection.frames)
        if playback.playing and painting and (step := window.paint_context.step) is not None:
            jump_to(step + count)
        else:
            steps.step_by(count)

    for id, text, move, keys, picture in (
        ("first", "First Step", partial(jump_to, 0), "", ""),
        ("previous", "Previous Step", partial(step_by, -1), ",", "step-backward"),
        ("next", "Next Step", partial(step_by, 1), ".", "step-forward"),
        ("last", "Last Step", partial(jump_to, -1), "", ""),
        ("previous_tick", "Previous Tick", partial(steps.tick_by, -1), "<", ""),
        ("next_tick", "Next Tick", partial(steps.tick_by, 1), ">", ""),
    ):
        add(f"play.{id}", text, partial(go, move), group=1, keys=keys, icon=picture, enabled=lambda: steps.steps)
    add(
        "play.loop",
        "Loop Selected Steps",
        steps.toggle_loop,
        group=2,
        keys="Ctrl+L",
        icon="repeat",
        tip="Play only the selected range, over and over",
        enabled=lambda: steps.steps,
        checked=lambda: playback.transport.loop,
        contexts=("steps",),
    )
    shown: object = None

    def follow_playback() -> None:
        nonlocal shown
        if shown != (state := (playback.playing, playback.transport.loop, playback.view)):
            shown = state
            toggle.setIcon(icon("pause" if playback.playing else "play"))
            actions.refresh()

    def stop_at_end() -> None:
        if playback.playing and playback.finished and isinstance(window.preview.scene, AnimationScene):
            playback.stop_at_end()

    playback.changed.connect(follow_playback)
    playback.moved.connect(stop_at_end)


def _add_views(window: Window, onion: OnionSettings) -> None:
    editor, playback = window.editor, window.playback
    add = partial(window.ui_actions.add, menu=Menu.VIEW, group=30)

    def add_switch(name: str, text: str, **options: Any) -> None:
        def on() -> object:
            return getattr(playback.view, name)

        add(f"view.{name}", text, lambda: playback.set_view(**{name: not on()}), checked=on, **options)

    def compare() -> None:
        animation = None if playback.view.pinned else editor.animation
        playback.set_view(pinned=animation and Pinned(animation, editor.document.frames), all_animations=False)
        if animation:
            playback.restart()

    def show_all() -> None:
        playback.set_view(all_animations=not playback.view.all_animations)
        if playback.view.all_animations:
            playback.restart()

    add(
        "view.onion",
        "Onion Skin",
        onion.toggle,
        keys="F3",
        icon="animation-outline",
        tip="Show the steps before in red and those after in blue, in the preview and on the sheet",
        checked=lambda: playback.view.onion,
    )
    add_switch("boxes", "Boxes, Points and Pivot in Preview", keys="F4", icon="vector-rectangle")
    tip = "Trace the figure's centre of mass and its feet from step to step, to see jitter"
    add_switch("trail", "Motion Trail", keys="Shift+F4", icon="vector-polyline", tip=tip)
    add(
        "view.compare",
        "Compare Timing",
        compare,
        keys="F7",
        icon="compare",
        tip="Pin the timing as it is now, and play it beside your edits",
        enabled=lambda: playback.view.pinned or playback.run,
        checked=lambda: playback.view.pinned,
    )
    add(
        "view.all_animations",
        "Play All Animations",
        show_all,
        keys="F8",
        icon="view-grid-outline",
        tip="Play them all at once; click one to edit it",
        checked=lambda: playback.view.all_animations,
    )


def _add_step_edits(window: Window, steps: StepEdits) -> None:
    editor = window.editor
    add = partial(window.ui_actions.add, menu=Menu.ANIMATION, enabled=lambda: steps.steps)
    add(
        "steps.add_frames",
        "Add Selected Frames as Steps",
        lambda: steps.insert_frames(len(steps.steps), editor.selection.frames),
        group=20,
        enabled=lambda: editor.selection.frames,
        contexts=("sheet",),
    )
    add("steps.reverse", "Reverse Steps", steps.reverse, group=21, icon="swap-horizontal", contexts=("steps",))
    for axis, way in (("flip_x", "horizontal"), ("flip_y", "vertical")):
        add(
            f"steps.{axis}",
            f"Flip Steps {way.title()}ly",
            partial(steps.flip, axis),
            group=22,
            icon=f"flip-{way}",
            tip="Drawn flipped about the pivot; the sheet is not changed",
            checked=partial(steps.is_flipped, axis),
            contexts=("steps",),
        )
    for ease, tip in _EASE_TIPS.items():
        add(
            f"steps.ease_{ease.name.lower()}",
            ease.value,
            partial(steps.ease, ease),
            menu=Menu.EASE,
            group=32,
            tip=tip,
        )
    add("steps.snap", "Snap to Ticks", steps.snap, group=33, icon="magnet", contexts=("steps",))
    add("steps.snap_all", "Snap Every Animation to Ticks", steps.snap_all, group=34)
    add(
        "timeline.ticks",
        "Show Durations in Ticks",
        lambda: steps.set_unit(Unit.MS if steps.unit is Unit.TICKS else Unit.TICKS),
        group=35,
        enabled=None,
        checked=lambda: steps.unit is Unit.TICKS,
    )


def _add_animation_edits(window: Window, animations: AnimationEdits, listing: AnimationList) -> None:
    editor = window.editor
    add = partial(
        window.ui_actions.add, menu=Menu.ANIMATION, enabled=lambda: editor.animation, contexts=("animations",)
    )

    def rename() -> None:
        window.timeline_dock.show()
        listing.rename()

    def create() -> None:
        animations.create_from_selection()
        rename()

    def choose(way: int) -> None:
        animations.choose((animations.index + way) % len(editor.document.animations))

    tip = "From the selected steps, or from the frames selected on the sheet, in the order of selection"
    add(
        "animation.new",
        "New Animation",
        create,
        group=10,
        keys="Ctrl+Shift+A",
        icon="plus",
        tip=tip,
        enabled=None,
        contexts=("animations", "sheet", "steps"),
    )
    add("animation.rename", "Rename Animation", rename, group=11, keys="F2", icon="rename-box")
    add("animation.duplicate", "Duplicate Animation", animations.duplicate, group=12, icon="content-duplicate")
    tip = "Add a copy that faces the other way: walk left from walk right"
    add("animation.mirror", "Mirror Animation", animations.mirror, group=13, icon="reflect-horizontal", tip=tip)
    tip = "Mirror every animation that is named for one side and has none for the other"
    add("animation.mirror_all", "Mirror All Missing Sides", animations.mirror_missing_sides, group=13, tip=tip)
    for name, way in (("Up", -1), ("Down", 1)):
        add(
            f"animation.move_{name.lower()}",
            f"Move Animation {name}",
            partial(lambda way: animations.move_to(animations.index + way), way),
            group=14,
            keys=f"Ctrl+{name}",
            scope=listing,
        )
    tip = "Its frames stay on the sheet"
    add("animation.delete", "Delete Animation", animations.delete, group=15, icon="delete-outline", tip=tip)
    add("animation.previous", "Previous Animation", partial(choose, -1), group=3, keys="PgUp", contexts=())
    add("animation.next", "Next Animation", partial(choose, 1), group=3, keys="PgDown", contexts=())


def _add_track_views(window: Window, track: Track) -> None:
    add = partial(window.ui_actions.add, menu=Menu.TIMELINE, group=5, enabled=lambda: track.timing)
    tip = "Or turn the wheel over the ruler"
    for way, factor, sign in (("in", _ZOOM_STEP, "plus"), ("out", 1 / _ZOOM_STEP, "minus")):
        zoom = partial(track.zoom, factor)
        add(f"timeline.zoom_{way}", f"Zoom Timeline {way.title()}", zoom, icon=f"magnify-{sign}-outline", tip=tip)
    add("timeline.fit", "Fit Timeline", track.fit, icon="arrow-expand-horizontal")


def _add_typing(window: Window, panel: TimelinePanel) -> None:
    steps, bar = panel.track.edits, panel.step_bar
    add = partial(window.ui_actions.add, menu=Menu.ANIMATION, enabled=lambda: steps.steps, contexts=("steps",))

    def type_in(field: TypedField) -> None:
        window.timeline_dock.show()
        field.setFocus()
        field.selectAll()

    add("steps.duration", "Set Duration…", partial(type_in, bar.duration), group=30, keys="T", icon="timer-outline")
    add("steps.stretch", "Stretch to Total Length…", partial(type_in, bar.total), group=31)
    add("steps.event", "Name Event…", partial(type_in, bar.event_name), group=23, enabled=lambda: steps.selected)


def _route(window: Window, panel: TimelinePanel, animations: AnimationEdits) -> None:
    actions, steps = window.ui_actions, panel.track.edits
    for name, handle in {
        "cut": steps.cut,
        "copy": steps.copy,
        "paste": steps.paste,
        "duplicate": steps.duplicate,
        "delete": steps.delete,
        "select_all": lambda: steps.select(range(len(steps.steps))),
        "deselect": lambda: steps.select(()),
    }.items():
        actions.route(f"edit.{name}", panel.steps_side, handle)
    for name, handle in {"duplicate": animations.duplicate, "delete": animations.delete, "paste": steps.paste}.items():
        actions.route(f"edit.{name}", panel.column, handle)
