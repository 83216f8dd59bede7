"""The one-click switch between blit modes."""

from typing import Any

from PySide6.QtWidgets import QCheckBox, QComboBox, QHBoxLayout, QWidget

from core.commands.values import set_stage
from core.model.blit import BlitMode, Convention
from core.model.change import ChangeKind
from widgets.common.controls import SegmentedControl, lay_out, named
from widgets.session.editor import Editor

MODES = {
    BlitMode.COPY: ("Copy", "The whole rectangle as stored, key colour included"),
    BlitMode.KEY: ("Key", "1-bit transparency: each pixel is drawn solid, or not at all"),
    BlitMode.MASK: ("Mask", "Two raster operations with a 1-bit mask"),
    BlitMode.ALPHA: ("Alpha", "Soft blending"),
}


def set_blit(editor: Editor, **fields: Any) -> None:
    editor.apply("Blit mode", lambda document: set_stage(document, blit=document.stage.blit.but(**fields)), "blit")


class BlitBar(QWidget):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self._modes = SegmentedControl("Blit mode", MODES)
        self._convention = named(
            QComboBox(),
            "Mask convention",
            "and-or: mask black on the figure, sprite on black\nor-and: mask white on the figure, sprite on white",
        )
        self._convention.addItems(list(Convention))
        self._raw = named(QCheckBox("Raw"), "Raw", "Use the stored pixels unprepared, to see a game's ghosting")
        lay_out(QHBoxLayout(self), self._modes, self._convention, self._raw, spacing=4, grow=self._modes)
        self._modes.chosen.connect(lambda mode: set_blit(editor, mode=BlitMode(mode)))
        self._convention.activated.connect(lambda index: set_blit(editor, convention=list(Convention)[index]))
        self._raw.clicked.connect(lambda raw: set_blit(editor, raw=raw))
        editor.watch(ChangeKind.STAGE, self._show)
        self._show()

    def _show(self) -> None:
        blit = self._editor.document.stage.blit
        self._modes.show_value(blit.mode)
        self._convention.setCurrentIndex(list(Convention).index(blit.convention))
        self._raw.setChecked(blit.raw)
        for control in (self._convention, self._raw):
            control.setEnabled(blit.mode is BlitMode.MASK)
