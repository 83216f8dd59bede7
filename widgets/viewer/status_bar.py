"""The status bar: what the tool does, work in progress, and what is under the pointer."""

from PySide6.QtCore import QPointF, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QProgressBar, QSizePolicy, QStatusBar

from core.base.geometry import Point, Rect
from core.base.wording import count_text
from core.compositor.cutout_cache import CutoutCache
from core.imaging.pixels import hex_colour
from core.tools.pointer import Pointer
from widgets.common.controls import icon_button, label, named, one_shot, row
from widgets.session.editor import Editor
from widgets.session.tasks import Task
from widgets.viewer.viewer import SheetViewer

_POLL_MS = 100  # also how long work may take before it is shown
_STEPS = 1000
_GAP = 16
_BLOCK = 16  # pixels a side that are flattened at once, round the pointer


class _Hint(QLabel):
    """Takes the room that is left, and ends in dots if that is too little."""

    def __init__(self, bar: QStatusBar) -> None:
        super().__init__()
        self._bar = bar
        self.setProperty("role", "hint")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._bar.currentMessage():  # Qt hides the hint for it, but shows it again when the bar is laid out anew
            return
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width() - _GAP)
        with QPainter(self) as painter:
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, text)


class StatusBar(QStatusBar):
    def __init__(self, editor: Editor, viewer: SheetViewer) -> None:
        super().__init__()
        self._editor, self._viewer = editor, viewer
        self._cutouts = CutoutCache()
        self._pointer: QPointF | None = None  # in the viewer
        self._settled = one_shot(self, self._show_pixel_again)
        self._hint = _Hint(self)
        self._pixel, self._summary, self._zoom, self._work = label(), label(role="hint"), label(), label()
        self._pixel.setAccessibleName("Under the pointer")
        self._layer = named(label(), "Current layer", "The layer that the tools work on")
        self._bar = named(QProgressBar(), "Progress")
        self._bar.setTextVisible(False)
        self._bar.setFixedSize(120, 8)
        self._cancel = icon_button("close", "Cancel", self._cancel_work)
        self._cancel.setFixedHeight(self.fontMetrics().height() + 2)
        self._progress = row(self._work, self._bar, self._cancel)
        self._poll = QTimer(self)
        self.setSizeGripEnabled(False)
        self.setContentsMargins(6, 0, 6, 0)
        self.addWidget(self._hint, 1)
        self.addPermanentWidget(row(self._progress, self._pixel, self._layer, self._summary, self._zoom, spacing=_GAP))
        self._progress.hide()
        _reserve(self._zoom, "12800%")

        viewer.tool_changed.connect(self._show_hint)
        viewer.pointed.connect(self._follow_pointer)
        for signal in (viewer.viewport_changed, editor.changed):  # what is under a resting pointer changes too
            signal.connect(lambda *_: self._settled.start(_POLL_MS))
        viewer.viewport_changed.connect(lambda: self._zoom.setText(f"{round(viewer.viewport.zoom * 100, 1):g}%"))
        editor.changed.connect(self._show_summary)
        editor.selection_changed.connect(self._show_summary)
        editor.tasks.changed.connect(self._follow_tasks)
        self._poll.timeout.connect(self._show_progress)
        self._show_summary()

    @property
    def _task(self) -> Task | None:
        return next((task for task in self._editor.tasks.running if task.label and not task.progress.cancelled), None)

    def _show_hint(self) -> None:
        self._hint.setText(self._viewer.tool.hint)

    def _show_summary(self) -> None:
        document, selected = self._editor.document, len(self._editor.selection.frames)
        sheet, count = document.sheet, len(document.frames)
        frames = count_text(count, "frame") + (f", {selected:,} selected" if selected > 1 else "")
        mode = "indexed" if sheet.palette else "RGBA"
        self._summary.setText(f"{sheet.size.w}×{sheet.size.h} {mode}, {frames}")
        name = sheet.layers[self._editor.selection.layer].name
        self._layer.setText(self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, 120))
        self._layer.setVisible(len(sheet.layers) > 1)

    def _follow_pointer(self, pointer: Pointer | None) -> None:
        self._pointer = self._viewer.viewport.point(pointer.x, pointer.y) if pointer else None
        self._show_pixel(pointer)

    def _show_pixel_again(self) -> None:
        if self._pointer is not None:
            at = self._viewer.viewport.to_sheet(self._pointer)
            self._show_pixel(Pointer(at.x(), at.y()))

    def _show_pixel(self, pointer: Pointer | None) -> None:
        inside = pointer and self._editor.document.sheet.rect.contains(pointer.pixel)
        text = self._describe(pointer.pixel) if pointer and inside else ""
        # Unless its size is fixed, a label has the whole window laid out again for each new text.
        width = max(self._pixel.width(), self._pixel.fontMetrics().horizontalAdvance(f"{text} ")) if text else 0
        self._pixel.setFixedSize(width, self._zoom.sizeHint().height())
        self._pixel.setText(text)

    def _describe(self, at: Point) -> str:
        document, index, spot = self._editor.document, self._editor.frame_index, Rect(*at, 1, 1)
        parts = [f"{at.x}, {at.y}"]
        if frame := index.at(at):
            parts.append(f"frame {index.numbers[frame.id]} at {at.x - frame.rect.x}, {at.y - frame.rect.y}")
        (top, y), (left, x) = divmod(at.y, _BLOCK), divmod(at.x, _BLOCK)
        cutout = self._cutouts.cut_out(document, Rect(left, top, 1, 1).scaled(_BLOCK))
        red, green, blue, alpha = cutout.stored[y, x].tolist()
        colour = hex_colour((red, green, blue)) + (f" alpha {alpha}" if alpha < 255 else "")
        if document.sheet.palette:
            colour += f" index {document.sheet.layers[self._editor.selection.layer].plane.read(spot)[0, 0]}"
        parts.append(colour + (" (clear)" if cutout.cleared[y, x] else ""))
        return "    ".join(parts)

    def _follow_tasks(self) -> None:
        if self._task is None:
            self._poll.stop()
            self._progress.hide()
        elif not self._poll.isActive():
            self._poll.start(_POLL_MS)

    def _show_progress(self) -> None:
        if task := self._task:
            fraction = task.progress.fraction
            self._work.setText(self.fontMetrics().elidedText(f"{task.label}…", Qt.TextElideMode.ElideMiddle, 300))
            self._bar.setRange(0, 0 if fraction is None else _STEPS)
            self._bar.setValue(round((fraction or 0) * _STEPS))
            self._cancel.setVisible(not task.must_finish)
        self._progress.setVisible(task is not None)

    def _cancel_work(self) -> None:
        if task := self._task:
            task.cancel()
        self._follow_tasks()


def _reserve(text: QLabel, widest: str) -> None:
    text.setMinimumWidth(text.fontMetrics().horizontalAdvance(widest))
    text.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
