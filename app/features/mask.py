"""Making, painting and reshaping the mask."""

from functools import partial

from app.window import Window
from core.commands import mask
from core.commands.scope import Scope
from core.model.change import Change, ChangeKind
from core.model.transparency import Mask
from widgets.cleanup.scoped_command import Scoped, apply_scoped
from widgets.painting.pixel_tool import PixelTool
from widgets.session.actions import Menu
from widgets.viewer.sheet_tiles import ViewMode

_RESHAPES: dict[str, tuple[str, str, str, Scoped]] = {
    "invert": ("Invert Mask", "invert-colors", "The figure and the ground change places", mask.invert_mask),
    "grow": ("Grow Mask", "arrow-expand-all", "By one pixel", lambda d, scope: mask.grow_mask(d, 1, scope)),
    "shrink": ("Shrink Mask", "arrow-collapse-all", "By one pixel", lambda d, scope: mask.shrink_mask(d, 1, scope)),
    "fill_holes": ("Fill Mask Holes", "circle-slice-8", "Whatever the figure encloses", mask.fill_mask_holes),
}


def install(window: Window) -> None:
    editor, viewer, paint_context = window.editor, window.viewer, window.paint_context

    def masked() -> bool:
        return isinstance(editor.document.transparency, Mask)

    def make() -> None:
        from widgets.cleanup.dialogs import MakeMask

        MakeMask(window, paint_context).present()

    def toggle_painting() -> None:
        if paint_context.on_mask and masked():
            viewer.set_view(ViewMode.KEYED)
        elif masked():
            start_painting()
        else:
            editor.apply_slowly("Make mask", mask.make_mask, partial(start_painting, made=True))

    def start_painting(made: bool = False) -> None:
        viewer.set_view(ViewMode.TINTED)
        if not isinstance(viewer.tool, PixelTool):
            viewer.use_tool(window.toolbox.tools["pencil"])
        how = "Red is clear: the left button adds to the figure, and the right takes away."
        editor.notify(f"{'A new mask now says what is clear. ' if made else ''}{how}")

    def follow_change(change: Change) -> None:
        if ChangeKind.TRANSPARENCY in change.kinds and viewer.view is ViewMode.TINTED and not masked():
            viewer.set_view(ViewMode.KEYED)

    def reshape(label: str, command: Scoped) -> None:
        apply_scoped(paint_context, label.capitalize(), command, Scope(selection=paint_context.pixels.region))

    add = partial(window.ui_actions.add, menu=Menu.MASK, group=40)
    add(
        "mask.paint",
        "Paint Mask",
        toggle_painting,
        keys="Ctrl+M",
        icon="domino-mask",
        tip="The tools work on the mask, over a tinted view of the art. If there is none, one is made.",
        checked=lambda: paint_context.on_mask and masked(),
    )
    add("mask.make", "Make Mask…", make, enabled=lambda: not masked())
    for id, (text, icon, tip, command) in _RESHAPES.items():
        tip = f"{tip}; in the selected pixels, or else in every frame"
        add(f"mask.{id}", text, partial(reshape, text, command), icon=icon, tip=tip, enabled=masked)
    add("mask.remove", "Remove Mask", partial(editor.apply, "Remove mask", mask.remove_mask), enabled=masked)
    editor.changed.connect(follow_change)
    viewer.view_changed.connect(window.ui_actions.refresh)
