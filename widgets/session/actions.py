"""Every action, by a stable id. Menus, tool bars, the command palette and the shortcut editor draw on this."""

import html
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from itertools import groupby

from PySide6.QtCore import QObject, QPoint, Qt, QTimer
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from core.base.errors import UserError
from core.model.change import Change, ChangeKind
from widgets.common import settings, theme
from widgets.common.application import running_application
from widgets.common.mac_keys import for_this_system
from widgets.session.editor import Editor


class Menu(StrEnum):
    """The menus and submenus. A value is the path of titles that leads to one."""

    FILE = "File"
    EDIT = "Edit"
    SELECT = "Edit/Select"
    TRANSFORM = "Edit/Transform"
    VIEW = "View"
    BLIT_MODE = "View/Blit Mode"
    PANELS = "View/Panels"
    TILED = "View/Tiled"
    TIMELINE = "View/Timeline"
    ZOOM = "View/Zoom"
    SHEET = "Sheet"
    CHECKS = "Sheet/Checks"
    CLEAN_UP = "Sheet/Clean Up"
    KEY = "Sheet/Key"
    MASK = "Sheet/Mask"
    FRAME = "Frame"
    CEL = "Frame/Cel"
    SLICE = "Frame/Slice"
    ANIMATION = "Animation"
    EASE = "Animation/Ease"
    LAYER = "Layer"
    ARRANGE = "Layer/Arrange"
    VARIANTS = "Layer/Variants"
    PALETTE = "Palette"
    STAGE = "Stage"
    TOOLS = "Tools"
    BRUSH = "Tools/Brush"
    INK = "Tools/Ink"
    PATTERN = "Tools/Pattern"
    HELP = "Help"
    SAMPLES = "Help/Samples"


@dataclass(frozen=True)
class ActionEntry:
    action: QAction
    menu: Menu
    group: int
    tip: str
    default_keys: tuple[str, ...]
    enabled: Callable[[], object] | None
    checked: Callable[[], object] | None
    contexts: tuple[str, ...]

    @property
    def title(self) -> str:
        return self.action.text().removesuffix("…")


class Actions(QObject):
    def __init__(self, window: QWidget, editor: Editor) -> None:
        super().__init__(window)
        self.entries: dict[str, ActionEntry] = {}
        self.in_context_menu = False  # what is run now was chosen in a right-click menu
        self._window, self._editor = window, editor
        self._routes: list[tuple[str, QWidget, Callable[[], object]]] = []
        self._areas: list[QWidget] = []  # those with routes, the last to have had the focus first
        self._custom_keys = settings.custom_shortcuts()
        self._undo_step: object = None  # the one that was current at the last change
        editor.changed.connect(self._follow_change)
        for signal in (editor.selection_changed, editor.tabs_changed, editor.tasks.changed):
            signal.connect(self.refresh)
        running_application().focusChanged.connect(self._note_focus)

    def __getitem__(self, id: str) -> QAction:
        return self.entries[id].action

    def add(
        self,
        id: str,
        text: str,
        run: Callable[[], object],
        *,
        menu: Menu,
        group: int = 50,
        keys: str | tuple[str, ...] = (),
        icon: str = "",
        tip: str = "",
        enabled: Callable[[], object] | None = None,
        checked: Callable[[], object] | None = None,
        contexts: tuple[str, ...] = (),
        scope: QWidget | None = None,
    ) -> QAction:
        """Register an action. A UserError from `run` becomes a notice.

        A menu is sorted by `group`, with a line between tens. `enabled` and
        `checked` are asked after every change, so keep them instant; they must not depend on pixels. `contexts` names
        the right-click menus that list it. With a `scope`, its keys work only while the focus is in that widget.
        """
        action = QAction(text, self)
        action.setObjectName(id)
        action.setMenuRole(QAction.MenuRole.NoRole)  # or macOS would move it to the program's menu by its first word
        action.setIconText(text.removesuffix("…"))  # only newer Qt does this by itself
        action.setCheckable(checked is not None)
        action.setStatusTip(tip)
        if icon:
            action.setIcon(theme.icon(icon))
            action.setIconVisibleInMenu(checked is None)
        if scope:
            action.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        (scope or self._window).addAction(action)
        action.triggered.connect(lambda: self._run(run))
        default_keys = for_this_system((keys,) if isinstance(keys, str) else keys)
        self.entries[id] = ActionEntry(action, menu, group, tip, default_keys, enabled, checked, contexts)
        self._bind(id)
        return action

    def route(self, id: str, area: QWidget, handle: Callable[[], object], last: bool = False) -> None:
        """Give an area its meaning of edit.cut, .copy, .paste, .delete, .duplicate, .select_all or .deselect.

        `EditRouter` chooses the area. `handle` returns False to leave it to the area's other handlers, of which those
        marked `last` come last.
        """
        self._routes.insert(len(self._routes) if last else 0, (id, area, handle))
        if area not in self._areas:
            self._areas.append(area)

    @property
    def focused_area(self) -> QWidget:
        """The area with routes that last had the focus."""
        return self._areas[0]

    def run_routed(self, id: str, area: QWidget) -> bool:
        """Runs the area's handlers for an edit action until one takes it. False if none does."""
        return any(handle() is not False for routed, place, handle in self._routes if routed == id and place is area)

    def refresh(self) -> None:
        """Call after changing anything but the editor that `enabled` or `checked` depends on."""
        for entry in self.entries.values():
            if entry.enabled:
                entry.action.setEnabled(bool(entry.enabled()))
            if entry.checked:
                entry.action.setChecked(bool(entry.checked()))

    def rebind(self, id: str, keys: QKeySequence | None) -> list[str]:
        """None restores the default. Returns the actions that lost those keys: Qt fires neither of two that clash."""
        before = self[id].shortcuts()
        self._set_keys(id, None if keys is None else keys.toString())
        taken = self[id].shortcuts()
        displaced = [each for each in self.entries if each != id and any(k in taken for k in self[each].shortcuts())]
        for other_id in displaced:
            kept = [each.toString() for each in self[other_id].shortcuts() if each not in taken]
            self._set_keys(other_id, kept[0] if kept else "")
        if keys is None:
            self._restore_defaults([each for each in before if each not in taken])
        return displaced

    def reset_keys(self) -> None:
        for id in self.entries.keys() & settings.custom_shortcuts().keys():
            self._set_keys(id, None)

    def fill_menu(self, menu: QMenu, path: str) -> None:
        entries = [entry for entry in self.entries.values() if f"{entry.menu}/".startswith(f"{path}/")]
        submenus: set[str] = set()
        section = None
        for entry in sorted(entries, key=lambda entry: entry.group):
            submenu = entry.menu[len(path) + 1 :].partition("/")[0]
            if submenu in submenus:
                continue
            if section not in (None, entry.group // 10):
                menu.addSeparator()
            section = entry.group // 10
            if submenu:
                submenus.add(submenu)
                self.fill_menu(menu.addMenu(submenu), f"{path}/{submenu}")
            else:
                menu.addAction(entry.action)

    def show_context_menu(self, context: str, at: QPoint) -> None:
        """Pop up the actions that list `context`, at a global position."""
        menu = QMenu(self._window)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        entries = [entry for entry in self.entries.values() if context in entry.contexts]
        for home in dict.fromkeys(entry.menu.partition("/")[0] for entry in entries):
            here = [entry for entry in entries if entry.menu.partition("/")[0] == home]
            for _, section in groupby(sorted(here, key=lambda entry: entry.group), lambda entry: entry.group // 10):
                menu.addSeparator()
                menu.addActions([entry.action for entry in section])
        self.in_context_menu = True
        # A menu hides before it runs what was chosen.
        menu.aboutToHide.connect(lambda: QTimer.singleShot(0, self, lambda: setattr(self, "in_context_menu", False)))
        menu.popup(at)

    def _follow_change(self, change: Change) -> None:
        """The later moves of a stroke or a drag of pixels change no action."""
        history = self._editor.tab.history
        before, self._undo_step = self._undo_step, (history.position + history.dropped, len(history.states))
        if change.kinds & ~(ChangeKind.PIXELS | ChangeKind.CELS) or before != self._undo_step:
            self.refresh()

    def _run(self, run: Callable[[], object]) -> None:
        try:
            run()
        except UserError as error:
            self._editor.show_error(error)
        self.refresh()

    def _set_keys(self, id: str, keys: str | None) -> None:
        settings.set_custom_shortcut(id, keys)
        self._custom_keys = settings.custom_shortcuts()
        self._bind(id)

    def _bind(self, id: str) -> None:
        entry = self.entries[id]
        keys = (self._custom_keys[id],) if id in self._custom_keys else entry.default_keys
        entry.action.setShortcuts([QKeySequence(key) for key in keys if key])
        shown = entry.action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        title = html.escape(entry.title + (f"  ({shown})" if shown else ""))
        detail = f"<p style='margin:0'>{html.escape(entry.tip)}</p>" if entry.tip else ""
        entry.action.setToolTip(f"<p style='white-space:pre;margin:0'><b>{title}</b></p>{detail}")

    def _restore_defaults(self, freed: list[QKeySequence]) -> None:
        """Returns freed keys to the actions whose defaults they are, unless the artist has rebound those."""
        for id, entry in self.entries.items():
            defaults, now = {QKeySequence(key) for key in entry.default_keys}, entry.action.shortcuts()
            if freed and defaults == {*now, *freed}:
                self._set_keys(id, None)

    def _note_focus(self, _: QWidget | None, focused: QWidget | None) -> None:
        if focused is not None:
            self._areas.sort(key=lambda area: not (area is focused or area.isAncestorOf(focused)))
