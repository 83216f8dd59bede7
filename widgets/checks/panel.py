"""The Checks panel: what would look wrong in a game, where, and the way to put it right."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QHideEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QCheckBox, QMenu, QPushButton, QVBoxLayout, QWidget

from core.base.wording import capitalised, count_text
from core.checks.finding import Finding, FindingKind, Fix
from core.commands.values import set_document
from core.model.document import Document
from widgets.checks.finding_list import FindingList, Row
from widgets.checks.overlay import FindingOverlay
from widgets.checks.report_updater import ListedReport, ReportUpdater
from widgets.common.controls import label, lay_out, named, row
from widgets.session.editor import Editor
from widgets.session.playback import Playback
from widgets.viewer.viewer import SheetViewer

_ALL_CLEAR = "Key, mask, edges, frames and timing are checked again after each edit, while this panel shows."


_BUTTONS = {"fix": "Fix", "other_fix": "Fix another way", "fix_all": "Fix all", "ignore": "Ignore"}


class _RowAction(NamedTuple):
    text: str
    tip: str
    run: Callable[[], object]


class ChecksPanel(QWidget):
    def __init__(self, editor: Editor, viewer: SheetViewer, playback: Playback) -> None:
        super().__init__()
        self._editor, self._viewer = editor, viewer
        self.updater = ReportUpdater(editor, self)
        self._overlay = FindingOverlay(editor, viewer, playback)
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
        self._again.clicked.connect(self.updater.check)
        self._everything.toggled.connect(self.updater.show_everything)
        self._list.currentItemChanged.connect(self._go)
        self._list.itemClicked.connect(self._go)
        self._list.customContextMenuRequested.connect(self._show_menu)
        self.updater.changed.connect(self._follow_updater)
        self._follow_updater()

    def step(self, by: int) -> None:
        """Go to the next finding or the one before; at first, to the chosen one."""
        if not self.updater.current:
            self._waiting_step = by
            self.updater.check()
        elif self._list.row is None:
            self._editor.notify("Nothing looks wrong.")
        else:
            self._list.setFocus()
            self._list.step(by if self._visited else 0)
            self._go()

    def showEvent(self, event: QShowEvent) -> None:
        self.updater.set_active(True)
        self._show_choice()

    def hideEvent(self, event: QHideEvent) -> None:
        self.updater.set_active(False)
        self._overlay.show(None, None)
        self._waiting_step = 0

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._list.hasFocus() and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._accept("fix")
        else:
            super().keyPressEvent(event)

    def _follow_updater(self) -> None:
        listing, updater = self.updater.listing, self.updater
        if listing is not self._listing:
            self._listing = listing
            if self._list.show_listing(listing):
                self._visited = False
        stopped = self.isVisible() and not updater.busy and not updater.current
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
        if self._waiting_step and updater.current:
            by, self._waiting_step = self._waiting_step, 0
            self.step(by)

    def _show_choice(self) -> None:
        chosen, actions = self._list.row, self._row_actions()
        about = f"{capitalised(chosen.finding.text)}. " if chosen and chosen.finding else ""
        self._effect.setText(about + chosen.kind.effect if chosen else _ALL_CLEAR)
        for name, button in self._buttons.items():
            button.setVisible(name in actions)
            if name in actions:
                button.setText(actions[name].text)
                button.setToolTip(actions[name].tip)
        if self.isVisible():
            self._overlay.show(self._listing, chosen.finding if chosen else None)

    def _go(self) -> None:
        self._show_choice()
        if self._listing and (chosen := self._list.row) and chosen.finding:
            self._visited = True
            self._overlay.go_to(self._listing, chosen.finding)

    def _row_actions(self) -> dict[str, _RowAction]:
        """What can be done with the chosen row, by the id of its button; the context menu has them all."""
        listing, chosen = self._listing, self._list.row
        return self._fix_actions(listing, chosen) | self._ignore_actions(listing, chosen) if listing and chosen else {}

    def _fix_actions(self, listing: ListedReport, chosen: Row) -> dict[str, _RowAction]:
        actions, group = {}, listing.groups[chosen.kind]
        if finding := chosen.finding:
            for name, fix in zip(("fix", "other_fix"), finding.fixes, strict=False):
                actions[name] = _RowAction(fix.label, fix.tip, partial(self._fix, listing, [finding], fix))
        # Fixing the real faults must not take what looks deliberate along.
        minor = (finding or group[0]).minor
        similar = [each for each in group if each.fixes and not each.ignored and each.minor == minor]
        if similar and similar != [finding]:
            fix_all = partial(self._fix, listing, similar)
            tip = f"Fix {'the minor ones' if minor else 'all'} under “{chosen.kind.heading}”, as one undo step"
            actions["fix_all"] = _RowAction(f"Fix All {len(similar):,}", tip, partial(fix_all, None))
            for number, fix in enumerate((finding or similar[0]).fixes[1:]):
                actions[f"fix_all_{number}"] = _RowAction(f"{fix.label}: All", fix.tip, partial(fix_all, fix))
        return actions

    def _ignore_actions(self, listing: ListedReport, chosen: Row) -> dict[str, _RowAction]:
        document, kind, name = listing.report.document, str(chosen.kind), chosen.kind.heading.lower()
        if kind in document.ignored:
            return {"ignore": _RowAction("Restore All", f"Report {name} again", partial(self._ignore, kind, False))}
        every = _RowAction("Ignore All", f"Never report {name} in this project", partial(self._ignore, kind, True))
        if chosen.finding is None:
            return {"ignore": every}
        key = chosen.finding.key(document)
        if chosen.finding.ignored:
            return {"ignore": _RowAction("Restore", "Report it again", partial(self._ignore, key, False))}
        tip = "It is meant. The project remembers this, for spriteloom check too"
        return {"ignore": _RowAction("Ignore", tip, partial(self._ignore, key, True)), "ignore_all": every}

    def _accept(self, name: str) -> None:
        if action := self._row_actions().get(name):
            self._list.setFocus()  # the button may go, and Qt would hand the keys to Ignore
            action.run()

    def _show_menu(self, at: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.setToolTipsVisible(True)
        for action in self._row_actions().values():
            menu.addAction(action.text, action.run).setToolTip(action.tip)
        menu.popup(self._list.viewport().mapToGlobal(at))

    def _fix(self, listing: ListedReport, findings: Sequence[Finding], fix: Fix | None) -> None:
        if len(findings) == 1 and not self._visited:  # nothing changes out of sight
            self._go()
        self._editor.interrupted.emit()
        before = self._editor.document.frames

        def show_result() -> None:
            self.updater.check()
            if findings[0].kind is FindingKind.JITTER:
                moved = sum(frame != before.get(id) for id, frame in self._editor.document.frames.items())
                self._editor.notify(f"Steadied: {count_text(moved, 'frame')} moved.")

        self._editor.apply_with_progress(
            f"Fix {findings[0].kind.heading.lower()}",
            lambda document, progress: listing.report.fixed(document, findings, fix, progress),
            show_result,
        )

    def _ignore(self, key: str, ignored: bool) -> None:
        def command(document: Document) -> Document:
            others = tuple(each for each in document.ignored if each != key)
            return set_document(document, ignored=(*others, key) if ignored else others)

        if self._editor.apply("Ignore a finding" if ignored else "Restore a finding", command):
            self.updater.check()
