"""The Cut section's choice of a standard layout."""

from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QComboBox, QSizePolicy

from core.analysis.presets.catalogue import PRESETS
from core.model.change import ChangeKind
from widgets.common.controls import named
from widgets.session.editor import Editor
from widgets.slicing.cutter import Cutter


class PresetBox(QComboBox):
    def __init__(self, editor: Editor, cutter: Cutter) -> None:
        super().__init__()
        self._editor = editor
        named(self, "Standard layout", "Cut the sheet by a standard layout, and name and time its animations")
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(12)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setMaxVisibleItems(len(PRESETS) + 1)
        self.addItem("Plain rows", "none")
        for preset in PRESETS.values():
            self.addItem(preset.label, preset.id)
        self.activated.connect(lambda _: cutter.by_preset(self.currentData()))
        cutter.refused.connect(self._show_preset)
        editor.watch(ChangeKind.FRAMES | ChangeKind.ANIMATIONS, self._show_preset)
        self._show_preset()

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling the panel must not cut the sheet

    def _show_preset(self) -> None:
        from core.analysis.presets.animations import preset_in_use

        found = preset_in_use(self._editor.document)
        self.setCurrentIndex(self.findData(found[0].id) if found else 0)
