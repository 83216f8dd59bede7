"""The dialog that chooses a video's range and rate, and what is done to its frames."""

from fractions import Fraction
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QWidget

from core.analysis.alignment.pivots import Alignment
from core.base.errors import UserError, file_errors
from core.base.limits import MAX_SIDE
from core.base.progress import Progress
from core.base.wording import count_text
from core.commands.cleanup_recipe import CleanupRecipe
from core.importers.opening import OpenOptions
from core.model.source import Source
from core.model.video_choice import VideoChoice
from widgets.common.controls import NumberBox, named
from widgets.session.form_dialog import FormDialog
from widgets.session.tasks import Tasks

_LATEST = 999_999  # seconds


class VideoDialog(FormDialog):
    def __init__(self, parent: QWidget, tasks: Tasks, source: Source) -> None:
        super().__init__(parent, "Video Frames", "Open")
        self._tasks, self._source, choice = tasks, source, source.video or VideoChoice()
        self._start = self._add_number("From", choice.start, _LATEST, " s", "The start")
        self._end = self._add_number("To", choice.end, _LATEST, " s", "The end")
        self._rate = self._add_number("Rate", choice.rate, 1000, " a second", "The video's own")
        size = NumberBox("Largest side", 0, MAX_SIDE, " px", "Reduce larger frames to this", choice.largest_side or 0)
        size.setSpecialValueText("Full size")
        self._size = self.add_field("Largest side", size)
        self._drop = self._add_switch("Drop repeated frames", not choice.keep_repeats)
        self._loop = self._add_switch("Keep only the best loop", choice.loop)
        self._key = self._add_switch("Clear the ground, if it is evident", True)
        self._align = self._add_switch("Hold the figure still", False)

    def options(self) -> OpenOptions:
        return OpenOptions(
            key=None if self._key.isChecked() else "none",
            cleanup=CleanupRecipe(alignment=Alignment.OVERLAP) if self._align.isChecked() else None,
            restoration=self._source.restoration,
            video=self._choice(),
        )

    def refresh(self) -> None:
        try:
            self.show_outcome_later(self._tasks, partial(_outcome, self._source.path, self._choice()), str)
        except UserError as error:
            self._pending.cancel()
            self.show_outcome(str(error), problem=True)

    def _choice(self) -> VideoChoice:
        start, end, rate = (Fraction(f"{box.value():.3f}") for box in (self._start, self._end, self._rate))
        if end and end <= start:
            raise UserError("The range must end after it starts.")
        size, keep_repeats = self._size.value() or None, not self._drop.isChecked()
        return VideoChoice(start, end or None, rate or None, size, keep_repeats, self._loop.isChecked())

    def _add_number(self, title: str, value: Fraction | None, most: int, unit: str, unset: str) -> QDoubleSpinBox:
        box = named(QDoubleSpinBox(), title)
        box.setDecimals(3)
        box.setRange(0, most)
        box.setSuffix(unit)
        box.setSpecialValueText(unset)
        box.setValue(float(value or 0))
        return self.add_field(title, box)

    def _add_switch(self, text: str, on: bool) -> QCheckBox:
        box = named(QCheckBox(text), text)
        box.setChecked(on)
        self.fields.addRow("", box)
        return box


def _outcome(path: Path, choice: VideoChoice) -> str:
    from core.codecs.video.reading import open_video  # refuses if av is not installed
    from core.importers.video.sampling import plan_sampling

    with file_errors(Path(path.name)), open_video(lambda: path.open("rb"), Progress()) as video:
        times, _, size, _, note = plan_sampling(video, choice)
    thinned = " That is all that the budget allows; a shorter range or a smaller size gets every frame." * bool(note)
    taken = f"{count_text(len(times), 'frame')} of {size.w}×{size.h}"
    return f"Reads {taken} from a video of {float(video.seconds):,.2f} s.{thinned}"
