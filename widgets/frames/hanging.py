"""Which sprites the preview hangs on the current document's points. This is a way of looking, and is not saved."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from core.base.errors import UserError
from core.base.progress import Progress
from core.model.animation import DEFAULT_DURATION, Animation, Step
from core.model.document import Document
from core.playback.hung_sprites import Hung
from widgets.session.editor import Editor
from widgets.session.playback import Playback
from widgets.session.tab import Tab


@dataclass(frozen=True)
class HangChoice:
    source: Tab | Document  # an open document, whose edits show at once, or one read from a file
    animation: str
    label: str
    behind: bool = False


@dataclass
class _Choices:
    by_point: dict[str, HangChoice] = field(default_factory=dict)


class Hanging(QObject):
    changed = Signal()

    def __init__(self, editor: Editor, playback: Playback) -> None:
        super().__init__(editor)
        self._editor, self._playback = editor, playback
        editor.changed.connect(self._show)
        editor.tabs_changed.connect(self._forget_closed)

    def choice(self, point: str) -> HangChoice | None:
        return self._editor.tab.state(_Choices).by_point.get(point)

    def offered(self) -> list[tuple[Tab, list[HangChoice]]]:
        """Every open document's animations."""
        return [
            (tab, [HangChoice(tab, each.name, each.name) for each in tab.document.animations if each.steps])
            for tab in self._editor.tabs
        ]

    def hang(self, point: str, choice: HangChoice | None, tab: Tab | None = None) -> None:
        """None takes down what hangs there."""
        choices = (tab or self._editor.tab).state(_Choices).by_point
        choices.pop(point, None)
        if choice:
            choices[point] = choice
        self._show()
        self.changed.emit()

    def hang_file(self, point: str, path: Path) -> None:
        """A still picture is keyed and hung whole; any other file plays its first animation."""
        from core.importers.opening import OpenOptions, open_document

        def read(progress: Progress) -> HangChoice:
            document = open_document([path], OpenOptions(whole=True), progress).document
            if not document.frames:
                raise UserError(f"{path.name} has no frames")
            still = Animation("", (Step(next(iter(document.frames)), DEFAULT_DURATION),))
            animation = next((each for each in document.animations if each.steps), still)
            return HangChoice(document.but(animations=(animation,)), animation.name, path.name)

        tab = self._editor.tab
        self._editor.tasks.run(f"Reading {path.name}", read, lambda choice: self.hang(point, choice, tab))

    def put_behind(self, point: str, behind: bool) -> None:
        if choice := self.choice(point):
            self.hang(point, replace(choice, behind=behind))

    def _forget_closed(self) -> None:
        for tab in self._editor.tabs:
            for point, choice in list(tab.state(_Choices).by_point.items()):
                if isinstance(choice.source, Tab) and choice.source not in self._editor.tabs:
                    self.hang(point, None, tab)

    def _show(self) -> None:
        before, hung = {each.point: each for each in self._playback.view.hung}, []
        for point, choice in self._editor.tab.state(_Choices).by_point.items():
            document = choice.source.document if isinstance(choice.source, Tab) else choice.source
            if animation := next((a for a in document.animations if a.name == choice.animation and a.steps), None):
                old = before.get(point)
                same = old and old.document is document and old.animation is animation and old.behind == choice.behind
                hung.append(old if old and same else Hung(point, document, animation, choice.behind))
        if tuple(hung) != self._playback.view.hung:
            self._playback.set_view(hung=tuple(hung))
