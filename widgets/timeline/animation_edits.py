"""What the list's buttons, keys and menu do to the current animation."""

from collections.abc import Callable, Sequence
from typing import Any

from core.base.wording import list_text
from core.commands import animations
from core.commands.values import set_animation
from core.model.document import Document
from widgets.session.editor import Command, Editor
from widgets.session.typed_field import apply_typed


class AnimationEdits:
    def __init__(self, editor: Editor) -> None:
        self.editor = editor

    @property
    def index(self) -> int:
        return self.editor.selection.animation

    def choose(self, index: int) -> None:
        """Frames that were selected by way of their steps are let go with them."""
        selection = self.editor.selection
        self.editor.select(animation=index, steps=(), frames=() if selection.steps else selection.frames)

    def create(self, ids: Sequence[int]) -> None:
        self._add(lambda document: animations.create_animation(document, ids))

    def create_from_selection(self) -> None:
        """From the selected steps, unless other frames have been selected on the sheet since."""
        selection, current = self.editor.selection, self.editor.animation
        if current and selection.steps and {current.steps[n].frame for n in selection.steps} == set(selection.frames):
            self._add(lambda document: animations.excerpt_animation(document, selection.animation, selection.steps))
        else:
            self.create(selection.frames)

    def rename(self, name: str) -> None:
        apply_typed(self.editor, "Rename animation", lambda d: animations.rename_animation(d, self.index, name))

    def duplicate(self) -> None:
        self._apply("Duplicate animation", animations.duplicate_animation, self.index + 1)

    def mirror(self) -> None:
        self._apply("Mirror animation", animations.mirror_animation, self.index + 1)

    def mirror_missing_sides(self) -> None:
        before = self.editor.document.animations
        if self.editor.apply("Mirror animations", animations.mirror_missing_sides):
            old, now = {each.name for each in before}, self.editor.document.animations
            added = [index for index, each in enumerate(now) if each.name not in old]
            self.choose(added[0])
            self.editor.notify(f"Added {list_text([now[index].name for index in added])}.")

    def delete(self) -> None:
        self._apply("Delete animation", animations.delete_animation, self.index)

    def move_to(self, index: int) -> None:
        if 0 <= index < len(self.editor.document.animations):
            self._apply("Move animation", lambda document, old: animations.move_animation(document, old, index), index)

    def set(self, name: str, **fields: Any) -> None:
        if self.editor.animation:
            index = self.index
            self.editor.apply(name, lambda document: set_animation(document, index, **fields), (name, index))

    def _add(self, command: Command) -> None:
        if self.editor.apply("New animation", command):
            self.editor.select(animation=len(self.editor.document.animations) - 1, steps=())

    def _apply(self, name: str, command: Callable[[Document, int], Document], then_select: int) -> None:
        index = self.index
        if self.editor.animation and self.editor.apply(name, lambda document: command(document, index)):
            self.choose(then_select)
