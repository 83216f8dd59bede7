"""The Checks panel: what would look wrong in a game, where, and the way to put it right."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QHideEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QCheckBox, QMenu, QPushButton, QVBoxLayout, QWidget

from core.checks.finding import Finding, Fix, counted
from core.commands.values import set_document
from core.document import Document
from widgets.checks.finding_list import FindingList
from widgets.checks.marks import Marks
from widgets.checks.watch import Listing, Watch
from widgets.controls import label, named, row
from widgets.editor import Editor
from widgets.playback import Playback
from widgets.viewer.viewer import SheetViewer

_ALL_CLEAR = "Key, mask, edges, frames and timing are checked again after each edit, while this panel shows."


class _Offer(NamedTuple):
    text: str
    tip: str
    run: Callable[[], object]


class ChecksPanel(QWidget):
    def __init__(self, editor: Editor, viewer: SheetViewer, playback: Playback) -> None:
        super().__init__()
        self._editor = editor
        self.watch = Watch(editor, self)
        self._marks = Marks(editor, viewer, playback)
        self._listing: Listing | None = None
        self._visited = False  # the chosen finding has been gone to
        self._moving_on = False  # when the next listing comes, go to whatever is chosen then
        self._summary = named(label(), "Summary of the checks")
        self._everything = named(
            QCheckBox(), "Show minor findings", "Also list what looks deliberate, is too slight to see, or was ignored"
        )
        self._list = FindingList()
        self._effect = label(role="hint", wrap=True)
        self._effect.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._buttons = {name: named(QPushButton(), name) for name in ("Fix", "Fix another way", "Fix all", "Ignore")}
        self._again = named(QPushButton("Check again"), "Check again")
        fix, other, fix_all, ignore = self._buttons.values()
        fix.setDefault(True)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(8, 4, 8, 6)
        layout.setSpacing(5)
        layout.addWidget(row(self._summary, self._again, None, self._everything))
        layout.addWidget(self._list, 1)
        layout.addWidget(self._effect)
        layout.addWidget(row(fix, other, fix_all, None, ignore))
        layout.addStretch()
        for name, button in self._buttons.items():
            button.clicked.connect(partial(self._accept, name))
        self._again.clicked.connect(self.watch.check)
        self._everything.toggled.connect(self.watch.show_everything)
        self._list.currentItemChanged.connect(self._go)
        self._list.itemClicked.connect(self._go)
        self._list.customContextMenuRequested.connect(self._show_menu)
        self.watch.changed.connect(self._follow_watch)
        self._follow_watch()

    def step(self, by: int) -> None:
        """Go to the next finding or the one before; at first, to the chosen one."""
        if not self.watch.current:
            self._moving_on = True
            self.watch.check()
        elif self._list.row is None:
            self._editor.tell("Nothing looks wrong.")
        else:
            self._list.step(by if self._visited else 0)
            self._go()

    def showEvent(self, event: QShowEvent) -> None:
        self.watch.set_active(True)
        self._show_choice()

    def hideEvent(self, event: QHideEvent) -> None:
        self.watch.set_active(False)
        self._marks.show(None, None)
        self._moving_on = False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._list.hasFocus() and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._accept("Fix")
        else:
            super().keyPressEvent(event)

    def _follow_watch(self) -> None:
        listing, watch = self.watch.listing, self.watch
        if listing is not self._listing:
            self._listing = listing
            if self._list.show_listing(listing):
                self._visited = False
            if self._moving_on and listing:
                self._moving_on = False
                self._go()
        stopped = self.isVisible() and not watch.busy and not watch.current
        if stopped or listing is None:
            self._summary.setText("Stopped" if stopped else "Checking…")
        else:
            self._summary.setText(counted(listing.serious, "finding") if listing.serious else "Nothing looks wrong")
        self._again.setVisible(stopped)
        self._everything.setText(f"Show {listing.minor:,} minor" if listing else "")
        self._everything.setVisible(listing is not None and (listing.minor > 0 or self._everything.isChecked()))
        self._list.setVisible(self._list.topLevelItemCount() > 0)
        self._show_choice()

    def _show_choice(self) -> None:
        chosen, offers = self._list.row, self._offers()
        self._effect.setText(chosen.flaw.effect if chosen else _ALL_CLEAR)
        for name, button in self._buttons.items():
            button.setVisible(name in offers)
            if name in offers:
                button.setText(offers[name].text)
                button.setToolTip(offers[name].tip)
        if self.isVisible():
            self._marks.show(self._listing, chosen.finding if chosen else None)

    def _go(self) -> None:
        self._show_choice()
        if self._listing and (chosen := self._list.row) and chosen.finding:
            self._visited = True
            self._marks.go_to(self._listing, chosen.finding)

    def _offers(self) -> dict[str, _Offer]:
        """What can be done with the chosen row, by the name of the button; the context menu has them all."""
        listing, chosen = self._listing, self._list.row
        if listing is None or chosen is None:
            return {}
        offers, finding, kind = {}, chosen.finding, chosen.flaw.heading.lower()
        kin = [each for each in listing.groups[chosen.flaw] if each.fixes and not each.ignored]
        for name, fix in zip(("Fix", "Fix another way"), finding.fixes if finding else (), strict=False):
            assert finding is not None
            offers[name] = _Offer(fix.label, fix.tip, partial(self._fix, listing, [finding], fix))
        if len(kin) > (finding is not None):
            tip = f"Fix all that are listed under “{chosen.flaw.heading}”, as one undo step"
            offers["Fix all"] = _Offer(f"Fix all {len(kin):,}", tip, partial(self._fix, listing, kin, None))
            for fix in (finding or kin[0]).fixes[1:]:
                offers[fix.label] = _Offer(f"{fix.label}: all", fix.tip, partial(self._fix, listing, kin, fix))
        keys = {str(chosen.flaw)}
        whole_kind = _Offer("Ignore all", f"Never report {kind} in this project", partial(self._ignore, keys))
        if keys & set(listing.report.document.ignored):
            offers["Ignore"] = _Offer("Restore all", f"Report {kind} again", partial(self._restore, keys))
        elif finding is None:
            offers["Ignore"] = whole_kind
        elif finding.ignored:
            offers["Ignore"] = _Offer(
                "Restore", "Report it again", partial(self._restore, {finding.key(listing.report.document)})
            )
        else:
            tip = "It is meant. The project remembers, and so does spriteloom check"
            offers["Ignore"] = _Offer("Ignore", tip, partial(self._ignore, {finding.key(listing.report.document)}))
            offers["Ignore all"] = whole_kind
        return offers

    def _accept(self, name: str) -> None:
        if offer := self._offers().get(name):
            offer.run()

    def _show_menu(self, at: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.setToolTipsVisible(True)
        for offer in self._offers().values():
            menu.addAction(offer.text, offer.run).setToolTip(offer.tip)
        menu.popup(self._list.viewport().mapToGlobal(at))

    def _fix(self, listing: Listing, findings: Sequence[Finding], fix: Fix | None) -> None:
        if len(findings) == 1 and not self._visited:  # nothing changes out of sight
            self._go()
        self._editor.interrupted.emit()
        self._editor.apply_with_progress(
            f"Fix {findings[0].flaw.heading.lower()}",
            lambda document, progress: listing.report.fixed(document, findings, fix, progress),
            self.watch.check,
        )

    def _ignore(self, keys: set[str]) -> None:
        self._set_ignored("Ignore a finding", lambda ignored: ignored | keys)

    def _restore(self, keys: set[str]) -> None:
        self._set_ignored("Restore a finding", lambda ignored: ignored - keys)

    def _set_ignored(self, label: str, change: Callable[[set[str]], set[str]]) -> None:
        def command(document: Document) -> Document:
            return set_document(document, ignored=tuple(sorted(change(set(document.ignored)))))

        if self._editor.apply(label, command):
            self.watch.check()
