"""Works out how the cels in sight look, from the document and the selection."""

import time
from collections import Counter
from collections.abc import Collection, Hashable

from core.compositor.render_plan import hidden_by
from core.model.document import Document
from core.model.layer import Layer
from widgets.cels.art_cache import ArtCache
from widgets.cels.cel_edits import CelEdits
from widgets.cels.cel_look import CelLook

_LOOKING_SECONDS = 0.008  # spent in one call on finding which cels have art


class CelLooks:
    """It remembers its last answers, so that scrolling costs only the cels that come into sight."""

    def __init__(self, edits: CelEdits) -> None:
        self._edits, self._editor = edits, edits.editor
        self._art: ArtCache | None = None
        self._document: Document | None = None
        self._selection: object = None
        self._steps = self._layers = self._frames = frozenset[int]()  # the selected ones
        self._lit: dict[int, tuple[object, set[int]]] = {}  # by layer: its records, and the links that are selected
        self._last: dict[int, dict[int, CelLook]] = {}  # by layer and then by step

    def of(
        self, layers: list[int], steps: Collection[int], uses: Counter[int]
    ) -> tuple[list[dict[int, CelLook]], bool]:
        """For each layer, its looks by step; and whether all are final. If not, ask again soon."""
        art, deadline, complete, rows = self._refresh(), time.perf_counter() + _LOOKING_SECONDS, True, []
        shown, sheet = self._editor.steps, self._editor.document.sheet
        for number in layers:
            last, group = self._last.get(number, {}), sheet.layers[number].group
            looks = {step: last[step] for step in steps if step in last and last[step].art is not None}
            arts = {step: not group and art.known(number, shown[step].frame) for step in steps if step not in looks}
            for step in [step for step, known in arts.items() if known is None]:
                if complete := complete and time.perf_counter() < deadline:
                    arts[step] = art.look_up(number, shown[step].frame)
            rows.append(looks | self._of_row(number, arts, uses) if arts else looks)
        self._last = dict(zip(layers, rows, strict=True))
        return rows, complete

    def _refresh(self) -> ArtCache:
        document, selection, steps = self._editor.document, self._editor.selection, self._editor.steps
        self._art = self._art or ArtCache(document)
        if self._selection != (chosen := (selection, steps, self._edits.active)):
            self._selection, self._lit, self._document = chosen, {}, None
            self._steps = frozenset(self._edits.steps)
            self._frames = frozenset(steps[index].frame for index in self._steps)
        if document is not self._document:
            self._document, self._last = document, {}
            self._layers = frozenset(document.sheet.with_members(selection.layers))
            self._art.follow(document)
        return self._art

    def _of_row(self, number: int, arts: dict[int, bool | None], uses: Counter[int]) -> dict[int, CelLook]:
        """For each step in `arts`, which says whether its cel in this layer has art."""
        sheet, steps = self._editor.document.sheet, self._editor.steps
        layer, in_selection = sheet.layers[number], number in self._layers
        current, hidden = number == self._editor.selection.layer, hidden_by(sheet, number) is not None
        lit_links = self._lit_links(layer) if in_selection else set()

        def identity(step: int) -> Hashable:
            """The same for cels that change together."""
            return (layer.cel(steps[step].frame).link or (steps[step].frame,)) if 0 <= step < len(steps) else None

        looks = {}
        for step, art in arts.items():
            frame, selected = steps[step].frame, in_selection and step in self._steps
            cel, own = layer.cel(frame), identity(step)
            linked = bool(cel.link) or uses[frame] > 1
            looks[step] = CelLook(
                selected=selected,
                active=selected and self._edits.active,
                current=current or step in self._steps,
                group=layer.group,
                art=True if cel.overflow else art,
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
