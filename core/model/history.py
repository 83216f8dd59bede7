"""Undo and redo. A command is a function from one document to the next, so a failed one changes nothing."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace

from core.model.document import Document
from core.model.plane import unshared_bytes

MAX_BYTES = 512 * 2**20
_BYTES_AN_ITEM = 120  # a frame or step, and its place in the list


@dataclass(frozen=True)
class HistoryState:
    label: str  # of the command that made it
    document: Document
    cost: int = 0  # bytes that only the state before holds: the price of being able to undo this one
    place: object = None  # where the artist was on last leaving it


class History:
    def __init__(self, document: Document, max_bytes: int = MAX_BYTES) -> None:
        self.states = [HistoryState("Open", document)]
        self.position = 0
        self.dropped = 0  # the oldest steps, given up to stay within `max_bytes`
        self.max_bytes = max_bytes
        self._gesture: Hashable = None
        self._undone: list[HistoryState] = []  # what could be redone before the gesture under way began

    @property
    def document(self) -> Document:
        return self.states[self.position].document

    @property
    def undo_label(self) -> str | None:
        return self.states[self.position].label if self.position else None

    @property
    def redo_label(self) -> str | None:
        return self.states[self.position + 1].label if self.position + 1 < len(self.states) else None

    @property
    def nbytes(self) -> int:
        return sum(state.cost for state in self.states[1:])

    def record(self, label: str, document: Document, gesture: Hashable = None) -> None:
        """Make `document` the current one. Records in a row with the same `gesture` are one undo step."""
        if document is self.document:
            return
        if gesture is not None and gesture == self._gesture:
            if document is self.states[self.position - 1].document:  # it came back to where it began
                self.cancel_gesture()
                return
            self.position -= 1
        else:
            self._undone = [] if gesture is None else self.states[self.position + 1 :]
        del self.states[self.position + 1 :]
        self.states.append(HistoryState(label, document, _unshared_bytes(self.document, document)))
        self._gesture = gesture
        excess = self.nbytes - self.max_bytes
        while excess > 0 and len(self.states) > 2:
            del self.states[0]
            self.dropped += 1
            excess -= self.states[0].cost
        self.position = len(self.states) - 1

    def merge_steps(self, since: Document, label: str) -> None:
        """Steps of this label that follow one another, after `since` and up to the present, become one."""
        place = self.position
        while place > 0 and self.states[place].document is not since:
            place -= 1
        while (place := place + 1) < self.position:
            if self.states[place].label == self.states[place + 1].label == label:
                del self.states[place]
                state, before = self.states[place], self.states[place - 1].document
                self.states[place] = replace(state, cost=_unshared_bytes(before, state.document))
                self.position, place = self.position - 1, place - 1

    def amend(self, correct: Callable[[Document], Document]) -> None:
        """Change every state, with no undo step: for facts about the world, which undo cannot take back."""
        self.states, self._undone = (
            [replace(state, document=correct(state.document)) for state in states]
            for states in (self.states, self._undone)
        )

    def note_place(self, place: object) -> None:
        self.states[self.position] = replace(self.states[self.position], place=place)

    def resume_gesture(self, gesture: Hashable) -> None:
        """The next record with this gesture replaces the current state, as if the gesture had made it."""
        self._gesture, self._undone = gesture if self.position else None, []

    def end_gesture(self) -> None:
        self._gesture, self._undone = None, []

    def cancel_gesture(self) -> None:
        """Take back what the gesture under way has recorded. What could be redone before it can be again."""
        if self._gesture is not None:
            self.states[self.position :] = self._undone
            self.undo()

    def go_to(self, position: int) -> None:
        self.end_gesture()
        self.position = min(max(position, 0), len(self.states) - 1)

    def undo(self) -> None:
        self.go_to(self.position - 1)

    def redo(self) -> None:
        self.go_to(self.position + 1)


def _unshared_bytes(before: Document, after: Document) -> int:
    """What `before` holds and `after` does not. What a command adds is the document's own, and costs nothing here."""
    total = _BYTES_AN_ITEM + unshared_bytes(before.planes(), after.planes())
    kept_cels = {id(layer.cels) for layer in after.sheet.layers}
    total += _BYTES_AN_ITEM * sum(len(layer.cels) for layer in before.sheet.layers if id(layer.cels) not in kept_cels)
    if after.frames is not before.frames:
        total += _BYTES_AN_ITEM * len(before.frames)
    if after.animations is not before.animations:
        kept = {id(animation) for animation in after.animations}
        total += _BYTES_AN_ITEM * sum(len(a.steps) for a in before.animations if id(a) not in kept)
    return total
