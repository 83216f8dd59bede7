"""The findings as a list, under a heading for each kind."""

from typing import NamedTuple

from PySide6.QtCore import QEvent, QSignalBlocker, Qt
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from core.base.wording import capitalised
from core.checks.finding import Finding, FindingKind
from widgets.checks.report_updater import ListedReport
from widgets.common.controls import named, plain_tip
from widgets.common.theme import theme

_MAX_ROWS = 200  # of one kind; the rest move up as these are dealt with


class Row(NamedTuple):
    kind: FindingKind
    finding: Finding | None  # None on a heading


class FindingList(QTreeWidget):
    def __init__(self) -> None:
        super().__init__()
        self._rows: dict[QTreeWidgetItem, Row] = {}
        self._keys: dict[QTreeWidgetItem, object] = {}  # what names a row from one listing to the next
        named(self, "Findings", "Choose a finding to go to it")
        self.setHeaderHidden(True)
        self.setUniformRowHeights(True)
        self.setIndentation(12)
        self.setStyleSheet("QTreeView::item { padding: 1px 0; }")
        self.setMinimumHeight(70)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)

    @property
    def row(self) -> Row | None:
        return self._rows.get(item) if (item := self.currentItem()) else None

    def show_listing(self, listing: ListedReport | None) -> bool:
        """The same finding stays chosen, or else the one that took its place. Returns whether it is another."""
        items, current = self._finding_items(), self.currentItem()
        key, place = (self._keys.get(current), items.index(current)) if current and current in items else (None, 0)
        folded = {row.kind for item, row in self._rows.items() if row.finding is None and not item.isExpanded()}
        scrolled = self.verticalScrollBar().value()
        with QSignalBlocker(self):
            self._rows, self._keys = {}, {}
            self.clear()
            if listing:
                for kind in listing.groups:
                    self._add_group(listing, kind).setExpanded(kind not in folded)
            self._dim_minor_findings()
            same = next((item for item, each in self._keys.items() if each == key), None)
            if items := self._finding_items():
                self.setAutoScroll(False)
                self.setCurrentItem(same or items[min(place, len(items) - 1)])
                self.setAutoScroll(True)
            self.doItemsLayout()
            self.verticalScrollBar().setValue(scrolled)
        return same is None

    def step(self, by: int) -> None:
        """Moves `by` findings, wrapping at the ends."""
        if items := self._finding_items():
            current = self.currentItem() or items[0]
            first = current.child(0)  # of a heading
            place = items.index(first) + min(by, 0) if first else items.index(current) + by
            with QSignalBlocker(self):
                self.setCurrentItem(items[place % len(items)])

    def event(self, event: QEvent) -> bool:
        fixes = isinstance(event, QKeyEvent) and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if fixes and event.type() == QEvent.Type.ShortcutOverride:  # elsewhere it plays
            event.accept()
            return True
        return super().event(event)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:
            self._dim_minor_findings()

    def _dim_minor_findings(self) -> None:
        for item, (_, finding) in self._rows.items():
            if finding and (finding.minor or finding.ignored):
                item.setForeground(0, QColor(theme().faint))

    def _finding_items(self) -> list[QTreeWidgetItem]:
        return [item for item, row in self._rows.items() if row.finding]

    def _add_group(self, listing: ListedReport, kind: FindingKind) -> QTreeWidgetItem:
        findings, report = listing.groups[kind], listing.report
        heading = QTreeWidgetItem([f"{kind.heading} ({len(findings):,})"])
        font = heading.font(0)
        font.setBold(True)
        heading.setFont(0, font)
        heading.setToolTip(0, kind.effect)
        self._rows[heading], self._keys[heading] = Row(kind, None), kind
        for finding in findings[:_MAX_ROWS]:
            subject, state = report.subject(finding), " (ignored)" if finding.ignored else " (minor)" * finding.minor
            text = f"{capitalised(subject)}{state}: {finding.text}"
            item = QTreeWidgetItem(heading, [text])
            item.setToolTip(0, plain_tip(text))
            self._rows[item], self._keys[item] = Row(kind, finding), (finding.key(report.document), finding.fixes)
        if len(findings) > _MAX_ROWS:
            QTreeWidgetItem(heading, [f"and {len(findings) - _MAX_ROWS:,} more"]).setFlags(Qt.ItemFlag.NoItemFlags)
        self.addTopLevelItem(heading)
        return heading
