"""Works out how the cels in sight look, from the document and the selection."""

from collections import Counter
from collections.abc import Hashable

from core.compositor.render_plan import hidden_by
from core.model.layer import Layer
from widgets.cels.cel_edits import CelEdits
from widgets.cels.cel_look import CelLook


class CelLooks:
    """Holds what follows from the selection, so that its size does not count in each cel."""

    def __init__(self, edits: CelEdits) -> None:
        self._edits, self._editor = edits, edits.editor
        self._basis: object = None
        self.steps = self.layers = self._frames = frozenset[int]()  # the selected ones
        self._lit: dict[int, tuple[object, set[int]]] = {}  # by layer: its records, and the links that are selected

    def refresh(self) -> None:
        selection, sheet, steps = self._editor.selection, self._editor.document.sheet, self._editor.steps
        if self._basis != (basis := (selection, steps)):
            self._basis, self._lit = basis, {}
            self.steps = frozenset(self._edits.steps)
            self._frames = frozenset(steps[index].frame for index in self.steps)
        self.layers = frozenset(sheet.with_members(selection.layers))

    def of_row(self, number: int, arts: dict[int, bool | None], uses: Counter[int]) -> dict[int, CelLook]:
        """For each step in `arts`, which says whether its cel in this layer has art."""
        sheet, steps = self._editor.document.sheet, self._editor.steps
        layer, in_selection = sheet.layers[number], number in self.layers
        current, hidden = number == self._editor.selection.layer, hidden_by(sheet, number) is not None
        lit_links = self._lit_links(layer) if in_selection else set()

        def identity(step: int) -> Hashable:
            """The same for cels that change together."""
            return (layer.cel(steps[step].frame).link or (steps[step].frame,)) if 0 <= step < len(steps) else None

        looks = {}
        for step, art in arts.items():
            frame, selected = steps[step].frame, in_selection and step in self.steps
            cel, own = layer.cel(frame), identity(step)
            linked = bool(cel.link) or uses[frame] > 1
            looks[step] = CelLook(
                selected=selected,
                active=selected and self._edits.active,
                current=current or step in self.steps,
                group=layer.group,
                art=art or cel.overflow is not None or art,
                hidden=hidden,
                linked=linked,
                joins_left=linked and identity(step - 1) == own,
                joins_right=linked and identity(step + 1) == own,
                lit=in_selection and not selected and (cel.link in lit_links or frame in self._frames),
                opacity=cel.opacity,
                z_index=cel.z_index,
                colour=cel.user_data.colour,
                note=bool(cel.user_data.text),
                overflow=cel.overflow is not None,
            )
        return looks

    def _lit_links(self, layer: Layer) -> set[int]:
        if layer.id not in self._lit or self._lit[layer.id][0] is not layer.cels:
            links = {layer.cel(frame).link for frame in self._frames} - {0} if layer.cels else set()
            self._lit[layer.id] = layer.cels, links
        return self._lit[layer.id][1]
