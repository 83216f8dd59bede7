"""Runs a command that works through the frames one by one."""

from collections.abc import Callable
from dataclasses import replace

from core.commands.scope import Scope
from core.model.document import Document
from widgets.painting.paint_context import PaintContext

Scoped = Callable[[Document, Scope], Document]

_PIXELS_A_FRAME = 2**14  # what one costs in calls, however small it is


def cost_of_scoped(document: Document) -> int:
    """Roughly, in pixels, for a command on the whole sheet."""
    width, height = document.sheet.size
    return (4 * width * height + _PIXELS_A_FRAME * len(document.frames)) * len(document.sheet.layers)


def apply_scoped(paint_context: PaintContext, label: str, command: Scoped, scope: Scope) -> None:
    editor = paint_context.editor
    before = editor.document

    def report() -> None:
        if editor.document is before:
            editor.notify(f"{label}: there was nothing to change.")

    editor.apply_with_progress(
        label,
        lambda document, progress: command(document, replace(scope, progress=progress)),
        report,
        cost_of_scoped(before),
    )
