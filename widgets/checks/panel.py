"""The Checks panel: what would look wrong in a game, where, and the way to put it right."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QHideEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QCheckBox, QMenu, QPushButton, QVBoxLayout, QWidget

from core.base.wording import capitalised, count_text
from core.checks.finding import Finding, Fix
from core.commands.values import set_document
from core.model.document import Document
from widgets.checks.finding_list import FindingList, Row
from widgets.checks.marks import FindingMarks
from widgets.checks.report_updater import ListedReport, ReportUpdater
from widgets.common.controls import label, lay_out, named, row
from widgets.session.editor import Editor
from widgets.session.playback import Playback
from widgets.viewer.viewer import SheetViewer

_ALL_CLEAR = "Key, mask, edges, frames and timing are checked again after each edit, while this panel shows."


_BUTTONS = {"fix": "Fix", "other_fix": "Fix another way", "fix_all": "Fix all", "ignore": "Ignore"}


class _Offer(NamedTuple):
    text: str
    tip: str
    run: Callable[[], object]


class ChecksPanel(QWidget):
    def __init__(self, editor: Editor, viewer: SheetViewer, playback: Playback) -> None:
        super().__init__()
        self._editor, self._viewer = editor, viewer
        self.watch = ReportUpdater(editor, self)
        self._marks = FindingMarks(editor, viewer, playback)
        self._listing: ListedReport | None = None
        self._visited = False  # the chosen finding has been gone to
        self._waiting_step = 0  # asked for before the check had ended
        self._summary = named(label(), "Summary of the checks")
        self._everything = named(
            QCheckBox(), "Show minor findings", "Also list what looks deliberate, is too slight to see, or was ignored"
        )
        self._list = FindingList()
        self._effect = label(role="hint", wrap=True)
        self._effect.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._buttons = {id: named(QPushButton(), name) for id, name in _BUTTONS.items()}
        self._again = named(QPushButton("Check Again"), "Check again")
        fix, other, fix_all, ignore = self._buttons.values()
        fix.setDefault(True)
        top, buttons = row(self._summary, self._again, None, self._everything), row(fix, other, fix_all, None, ignore)
        parts = top, self._list, self._effect, buttons, None
        lay_out(QVBoxLayout(self), *parts, margins=(8, 4, 8, 6), spacing=5, grow=self._list)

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
            self._waiting_step = by
            self.watch.check()
        elif self._list.row is None:
            self._editor.tell("Nothing looks wrong.")
        else:
            self._list.setFocus()
            self._list.step(by if self._visited else 0)
            self._go()

    def showEvent(self, event: QShowEvent) -> None:
        self.watch.set_active(True)
        self._show_choice()

    def hideEvent(self, event: QHideEvent) -> None:
        self.watch.set_active(False)
        self._marks.show(None, None)
        self._waiting_step = 0

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._list.hasFocus() and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._accept("fix")
        else:
            super().keyPressEvent(event)

    def _follow_watch(self) -> None:
        listing, watch = self.watch.listing, self.watch
        if listing is not self._listing:
            self._listing = listing
            if self._list.show_listing(listing):
                self._visited = False
        stopped = self.isVisible() and not watch.busy and not watch.current
        if stopped or listing is None:
            self._summary.setText("Stopped" if stopped else "Checking…")
        else:
            self._summary.setText(count_text(listing.serious, "finding") if listing.serious else "Nothing looks wrong")
        self._again.setVisible(stopped)
        counts = {"minor": listing.minor, "ignored": listing.ignored} if listing else {}
        hidden = ", ".join(f"{count:,} {word}" for word, count in counts.items() if count)
        self._everything.setText(f"Show {hidden or 'minor'}")
        self._everything.setVisible(bool(hidden) or self._everything.isChecked())
        listed = self._list.topLevelItemCount() > 0
        if not listed and self._list.hasFocus():
            self._viewer.setFocus()
        self._list.setVisible(listed)
        self._show_choice()
        if self._waiting_step and watch.current:
            by, self._waiting_step = self._waiting_step, 0
            self.step(by)

    def _show_choice(self) -> None:
        chosen, offers = self._list.row, self._offers()
        about = f"{capitalised(chosen.finding.text)}. " if chosen and chosen.finding else ""
        self._effect.setText(about + chosen.kind.effect if chosen else _ALL_CLEAR)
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
        """What can be done with the chosen row, by the id of its button; the context menu has them all."""
        listing, chosen = self._listing, self._list.row
        return self._fixes(listing, chosen) | self._pardons(listing, chosen) if listing and chosen else {}

    def _fixes(self, listing: ListedReport, chosen: Row) -> dict[str, _Offer]:
        offers, group = {}, listing.groups[chosen.kind]
        if finding := chosen.finding:
            for name, fix in zip(("fix", "other_fix"), finding.fixes, strict=False):
                offers[name] = _Offer(fix.label, fix.tip, partial(self._fix, listing, [finding], fix))
        # Fixing the real faults must not take what looks deliberate along.
        minor = (finding or group[0]).minor
        kin = [each for each in group if each.fixes and not each.ignored and each.minor == minor]
        if kin and kin != [finding]:
            tip = f"Fix {'the minor ones' if minor else 'all'} under “{chosen.kind.heading}”, as one undo step"
            offers["fix_all"] = _Offer(f"Fix All {len(kin):,}", tip, partial(self._fix, listing, kin, None))
            for number, fix in enumerate((finding or kin[0]).fixes[1:]):
                offers[f"fix_all_{number}"] = _Offer(
                    f"{fix.label}: All", fix.tip, partial(self._fix, listing, kin, fix)
                )
        return offers

    def _pardons(self, listing: ListedReport, chosen: Row) -> dict[str, _Offer]:
        document, kind, name = listing.report.document, str(chosen.kind), chosen.kind.heading.lower()
        if kind in document.ignored:
            return {"ignore": _Offer("Restore All", f"Report {name} again", partial(self._ignore, kind, False))}
        all_of_them = _Offer("Ignore All", f"Never report {name} in this project", partial(self._ignore, kind, True))
        if chosen.finding is None:
            return {"ignore": all_of_them}
        key = chosen.finding.key(document)
        if chosen.finding.ignored:
            return {"ignore": _Offer("Restore", "Report it again", partial(self._ignore, key, False))}
        tip = "It is meant. The project remembers this, for spriteloom check too"
        return {"ignore": _Offer("Ignore", tip, partial(self._ignore, key, True)), "ignore_all": all_of_them}

    def _accept(self, name: str) -> None:
        if offer := self._offers().get(name):
            self._list.setFocus()  # the button may go, and Qt would hand the keys to Ignore
            offer.run()

    def _show_menu(self, at: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.setToolTipsVisible(True)
        for offer in self._offers().values():
            menu.addAction(offer.text, offer.run).setToolTip(offer.tip)
        menu.popup(self._list.viewport().mapToGlobal(at))

    def _fix(self, listing: ListedReport, findings: Sequence[Finding], fix: Fix | None) -> None:
        if len(findings) == 1 and not self._visited:  # nothing changes out of sight
            self._go()
        self._editor.interrupted.emit()
        self._editor.apply_with_progress(
            f"Fix {findings[0].kind.heading.lower()}",
            lambda document, progress: listing.report.fixed(document, findings, fix, progress),
            self.watch.check,
        )

    def _ignore(self, key: str, ignored: bool) -> None:
        def command(document: Document) -> Document:
            others = tuple(each for each in document.ignored if each != key)
            return set_document(document, ignored=(*others, key) if ignored else others)

        if self._editor.apply("Ignore a finding" if ignored else "Restore a finding", command):
            self.watch.check()
