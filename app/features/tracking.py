"""Actions that choose whether an edit across frames follows the art or the pivot, and adjust where it lands."""

from functools import partial

from app.window import Window
from widgets.painting.landing_marks import LandingMarks
from widgets.session.actions import Menu

_MODES = {
    True: (
        "follow",
        "Across Follows the Art",
        "Each edit lands on the same part of the figure, wherever that has moved",
    ),
    False: ("fixed", "Across Keeps a Fixed Distance", "Each edit lands at the same place from the pivot"),
}


def install(window: Window) -> None:
    paint_context, actions = window.paint_context, window.ui_actions
    tracker, marks = paint_context.tracker, LandingMarks(paint_context)
    add = partial(actions.add, menu=Menu.TOOLS, group=81)

    def is_chosen(follow: bool) -> bool:
        return paint_context.switches.follow == follow

    def choose(follow: bool) -> None:
        if not is_chosen(follow):
            paint_context.toggle("follow")
        if not paint_context.switches.across:
            paint_context.toggle("across")

    def show_selection() -> None:
        idle = paint_context.pixels.region is not None and paint_context.pixels.floating is None
        tracker.show_selection(paint_context.untracked_selection_target() if idle else None)

    for follow, (id, text, tip) in _MODES.items():
        add(f"across.{id}", text, partial(choose, follow), tip=tip, checked=partial(is_chosen, follow))
    tip = "Choose a frame of the last edit: arrows nudge it, H flips it, Delete leaves it out and Enter accepts it"
    add("across.adjust", "Adjust Next Frame", marks.choose_next, keys="Shift+A", tip=tip)
    paint_context.switches_changed.connect(tracker.forget)
    for signal in (paint_context.switches_changed, paint_context.region_changed, window.editor.selection_changed):
        signal.connect(show_selection)
