"""The Frame panel's controls for attachment points."""

from collections import Counter
from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QMenu, QPushButton, QVBoxLayout, QWidget

from core.model.animation import MAX_REACH
from widgets.common.controls import action_button, icon_button, label, lay_out, named, row, share_row
from widgets.common.file_dialogs import ask_to_open, readable_filters
from widgets.frames.hanging import Hanging
from widgets.frames.name_list import NameList
from widgets.frames.point_edits import PointEdits
from widgets.frames.rect_fields import axis_label, number_field
from widgets.session.actions import Actions


class PointSection(QWidget):
    def __init__(self, points: PointEdits, hanging: Hanging, actions: Actions) -> None:
        super().__init__()
        self._points, self._hanging = points, hanging
        self._list = NameList("Points", "point", points.editor, actions, points.rename)
        self._advice = label("Mark a hand or a muzzle with the point tool (J).", "hint", wrap=True)
        self._rename = icon_button("rename-box", "Rename point", self._list.begin_renaming)
        ids = ("frame.add_point", "tool.point", "frame.track_point", "frame.copy_point", "frame.delete_point")
        *first, delete = (action_button(actions[id]) for id in ids)
        self._axes = {
            axis: number_field(f"Point {axis.upper()}", -MAX_REACH, MAX_REACH, "From the frame's top left corner")
            for axis in "xy"
        }
        self._angle = share_row(named(QDoubleSpinBox(), "Point angle", "The way it faces, clockwise from the right"))
        self._angle.setRange(-360, 360)
        self._angle.setDecimals(1)
        self._angle.setSuffix("°")
        self._angle.setKeyboardTracking(False)
        self._mirrored = named(QCheckBox("Mirrored"), "Mirrored", "Flip what hangs here top to bottom, then turn it")
        self._hang = share_row(
            named(QPushButton(), "Hang a sprite", "Show another sprite on this point in the preview")
        )
        self._hang.setObjectName("drop-down")
        self._menu, self._submenus = QMenu(self), list[QMenu]()
        self._hang.setMenu(self._menu)
        numbers = (part for axis, box in self._axes.items() for part in (axis_label(axis.upper()), box))
        self._rows = row(*numbers, axis_label("Angle"), self._angle), row(self._hang, self._mirrored, spacing=8)
        tools = row(*first, self._rename, delete, None, spacing=2)
        lay_out(QVBoxLayout(self), tools, self._list, *self._rows, self._advice, spacing=4)

        self._list.chosen.connect(points.choose)
        for axis, box in self._axes.items():
            box.valueChanged.connect(partial(points.set_place, axis))
        self._angle.valueChanged.connect(lambda angle: points.set(angle=angle))
        self._mirrored.clicked.connect(lambda mirrored: points.set(mirrored=mirrored))
        self._menu.aboutToShow.connect(self._fill_menu)
        hanging.changed.connect(self.show_frames)
        actions.route("edit.delete", self, points.delete)

    def show_frames(self) -> None:
        frames, name = self._points.frames.frames, self._points.name
        listed = [point for frame in frames for point in frame.points]
        unsure = Counter(point.name for point in listed if point.unsure)
        notes = {each: f",  {count:,} unsure" if len(frames) > 1 else "   unsure" for each, count in unsure.items()}
        self._list.show_names((point.name for point in listed), len(frames), name, notes)
        point = holder.point(name) if (holder := self._points.holder) else None
        for control in (*self._rows, self._rename):
            control.setEnabled(point is not None)
        for each in self._rows:
            each.setVisible(bool(listed))
        self._advice.setVisible(bool(frames) and not listed)
        for axis, box in self._axes.items():
            box.show_value(getattr(point.at, axis) if point else 0)
        with QSignalBlocker(self._angle):
            self._angle.setValue(point.angle if point else 0)
        self._mirrored.setChecked(bool(point and point.mirrored))
        choice = self._hanging.choice(name)
        self._hang.setText(f"Holds {_literal(choice.label)}" if choice else "Hang a sprite")

    def _fill_menu(self) -> None:
        menu, hanging, name = self._menu, self._hanging, self._points.name
        while self._submenus:
            self._submenus.pop().deleteLater()
        menu.clear()
        for tab, choices in hanging.offered():
            if choices:
                self._submenus.append(animations := QMenu(_literal(tab.name), menu))
                menu.addMenu(animations)
                for choice in choices:
                    animations.addAction(_literal(choice.label), partial(hanging.hang, name, choice))
        menu.addAction("Picture or File…", self._ask_for_file)
        if chosen := hanging.choice(name):
            menu.addSeparator()
            behind = menu.addAction("Behind the Figure", partial(hanging.put_behind, name, not chosen.behind))
            behind.setCheckable(True)
            behind.setChecked(chosen.behind)
            menu.addAction("Nothing", partial(hanging.hang, name, None))

    def _ask_for_file(self) -> None:
        for path in ask_to_open(self, "Hang a sprite", readable_filters()):
            self._hanging.hang_file(self._points.name, path)


def _literal(text: str) -> str:
    return text.replace("&", "&&")
