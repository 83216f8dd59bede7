"""What the grid's mouse, keys and menus do to the selected cels."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from core.base.errors import UserError
from core.base.wording import count_text
from core.commands import cel_ranges, cels
from core.commands.cel_ranges import CelRange
from core.model.document import Document
from core.model.sheet import Sheet
from widgets.session.editor import Command
from widgets.session.layer_edits import layer_rows
from widgets.timeline.step_edits import StepEdits

_CEL_COST = 2**14  # in pixels: what a cel takes to handle, however small it is


class _CopiedCels(NamedTuple):
    document: Document
    cels: CelRange


class CelEdits(QObject):
    activity_changed = Signal()

    def __init__(self, step_edits: StepEdits) -> None:
        super().__init__(step_edits)
        self.step_edits, self.editor = step_edits, step_edits.editor
        self.active = False  # the grid is where Cut, Copy and Delete would act
        self.copied: _CopiedCels | None = None
        self._steps: tuple[object, Sequence[int]] = None, ()

    def set_active(self, active: bool) -> None:
        if active != self.active:
            self.active = active
            self.activity_changed.emit()

    @property
    def steps(self) -> Sequence[int]:
        """The selected steps; with none, those that show the frames that are selected on the sheet."""
        selection, steps = self.editor.selection, self.editor.steps
        if selection.steps or not selection.frames:
            return selection.steps
        if self._steps[0] != (basis := (selection.frames, steps)):
            frames = set(selection.frames)
            self._steps = basis, [index for index, step in enumerate(steps) if step.frame in frames]
        return self._steps[1]

    @property
    def selected(self) -> CelRange:
        """Top layer first. A selected group stands for the layers in it."""
        sheet, selection = self.editor.document.sheet, self.editor.selection
        layers = [number for number in sheet.with_members(selection.layers) if not sheet.layers[number].group]
        return CelRange(selection.animation, layers[::-1], sorted(self.steps))

    def select(self, layers: Sequence[int], steps: Sequence[int]) -> None:
        """The last of each becomes the current one."""
        self.editor.select(layer=layers[-1], other_layers=tuple(layers[:-1]))
        self.step_edits.select(steps)

    def select_all(self) -> None:
        sheet, current = self.editor.document.sheet, self.editor.selection.layer
        others = [row.number for row in layer_rows(sheet) if row.number != current]
        self.select([*others, current], range(len(self.editor.steps)))

    def deselect(self) -> None:
        self.select([self.editor.selection.layer], ())

    def cost(self, selected: CelRange) -> int:
        """About as many pixels as would take as long to change."""
        document = self.editor.document
        sizes = (document.frames[id].rect.size for id in selected.frames(document))
        return len(selected.layers) * sum(_CEL_COST + w * h for w, h in sizes)

    def clear(self, label: str = "Clear cels") -> None:
        selected = self.required()
        self._apply(label, lambda document: cels.clear_cels(document, selected.places(document)), selected)

    def link(self) -> None:
        self._apply_to_frames("Link cels", cels.link_cels)

    def reverse(self) -> None:
        self._apply_to_frames("Reverse cels", cels.reverse_cels)

    def unlink(self) -> None:
        selected = self.required()
        self._apply("Unlink cels", partial(cel_ranges.unlink_range, cels=selected), selected, selected, True)

    def unlink_steps(self) -> None:
        whole = self._in_all_layers(self.steps)
        command = partial(cel_ranges.unlink_steps, animation=whole.animation, steps=whole.steps)
        self._apply("Unlink steps", command, whole, whole._replace(layers=()), adds_frames=True)

    def add_linked_frame(self, step: int) -> None:
        whole = self._in_all_layers([step])
        command = partial(cel_ranges.insert_linked_frame, animation=whole.animation, step=step)
        self._apply("New linked frame", command, whole, CelRange(whole.animation, (), [step + 1]), adds_frames=True)

    def duplicate(self, linked: bool = False) -> None:
        """Into the steps that follow."""
        source = self.required()
        target = self.shifted(0, source.steps[-1] + 1 - source.steps[0])
        if linked:
            command = partial(cel_ranges.link_range, source=source, steps=target.steps)
            self._apply("Duplicate linked cels", command, source, target)
        else:
            self.drop(target, copy=True, label="Duplicate cels")

    def shifted(self, rows: int, steps: int) -> CelRange:
        """The selected cels, moved down and along by at most so much. Rows of groups do not count.

        Cels in a folded group stay in their layers.
        """
        source, shown = self.selected, shown_pixel_layers(self.editor.document.sheet)
        layers, places = source.layers, {number: place for place, number in enumerate(shown)}
        if layers and all(number in places for number in layers):
            rows = min(max(rows, -places[layers[0]]), len(shown) - 1 - places[layers[-1]])
            layers = [shown[places[number] + rows] for number in layers]
        steps = max(steps, -min(source.steps, default=0))
        return CelRange(source.animation, layers, [step + steps for step in source.steps])

    def drop(self, target: CelRange, copy: bool, label: str = "") -> None:
        if target != (source := self.selected):
            command = partial(cel_ranges.copy_range if copy else cel_ranges.move_range, source=source, target=target)
            self._apply(label or ("Copy cels" if copy else "Move cels"), command, source, target)

    def copy(self) -> None:
        self.copied = _CopiedCels(self.editor.document, self.required())

    def cut(self) -> None:
        self.copy()
        self.clear("Cut cels")

    def paste(self) -> None:
        """With the first copied cel on the first selected one."""
        assert self.copied
        (origin, source), here = self.copied, self.required()
        layers, sheet = here.layers, self.editor.document.sheet
        if len(layers) != (count := len(source.layers)):
            layers = [layers[0], *(number for number in shown_pixel_layers(sheet) if number < layers[0])][:count]
        if len(layers) < count:
            room = count_text(len(layers), "layer")
            raise UserError(
                f"The copied cels need {count} layers, and there is room for {room} from the selected one down"
            )
        target = CelRange(here.animation, layers, [step - source.steps[0] + here.steps[0] for step in source.steps])
        command = partial(cel_ranges.copy_range, source=source, target=target, origin=origin)
        self._apply("Paste cels", command, target._replace(steps=[here.steps[0]] * len(source.steps)), target)

    def required(self) -> CelRange:
        if not ((selected := self.selected).layers and selected.steps):
            raise UserError("Select a cel in the timeline first")
        return selected

    def _in_all_layers(self, steps: Sequence[int]) -> CelRange:
        return CelRange(self.editor.selection.animation, self.editor.document.sheet.pixel_layers, steps)

    def _apply_to_frames(self, label: str, command: Callable[[Document, Sequence[int], list[int]], Document]) -> None:
        selected = self.required()
        self._apply(label, lambda document: command(document, selected.layers, selected.frames(document)), selected)

    def _apply(
        self, label: str, command: Command, worked: CelRange, then: CelRange | None = None, adds_frames: bool = False
    ) -> None:
        """`worked` gives the cost. `then` is selected afterwards, unless the artist has selected something else."""
        editor, before, source = self.editor, self.editor.selection, self.selected
        cost, (width, height) = self.cost(worked), editor.document.sheet.size
        if adds_frames or (then and then.steps[-1] >= len(editor.steps)):
            cost += width * height * len(editor.document.sheet.layers)

        def select() -> None:
            if then and editor.selection == before:
                if then.layers and then.layers != source.layers:
                    editor.select(layer=then.layers[0], other_layers=tuple(then.layers[1:]))
                self.step_edits.select(then.steps)

        editor.apply_slowly(label, command, select, cost)


def shown_pixel_layers(sheet: Sheet) -> list[int]:
    """The numbers of the layers that have a row and are not groups, top first."""
    return [row.number for row in layer_rows(sheet) if not sheet.layers[row.number].group]
