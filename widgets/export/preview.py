"""Makes an export in memory as its settings change, and shows its files, their sizes and what they cannot hold."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QComboBox, QPlainTextEdit, QStackedWidget, QVBoxLayout, QWidget

from core.base.errors import UserError
from core.base.progress import Progress
from core.base.wording import sentence
from core.exporters.job.file_names import check_not_inputs, source_paths
from core.exporters.job.options import format_of
from core.exporters.output import Output
from core.exporters.pipeline import export_files
from core.exporters.preview import preview_file
from core.importers.registry import PICTURE_SUFFIXES
from core.model.export_job import ExportJob
from widgets.common.controls import label, named, row
from widgets.common.images import to_qimage
from widgets.export.texts import size_text
from widgets.export.view import OutputView, ShownPane
from widgets.session.editor import Editor
from widgets.session.tasks import LatestTask

Result = TypeVar("Result")

_SETTLE_MS, _BUSY_MS = 40, 200
_MOST_FILES_LISTED = 500


class _PreviewContent(NamedTuple):
    panes: list[ShownPane]
    text: str
    facts: str


class OutputPreview(QWidget):
    settled = Signal()  # `problem` and the picture are those of the latest job

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self._job: ExportJob | None = None
        self._document, self._output = editor.document, Output({})
        self._making = LatestTask()
        self._remaking = False  # `_output` is not yet that of `_job`
        self.problem = ""
        self._files = named(QComboBox(), "File shown", "Which of the export's files to look at")
        self._files.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._files.setMinimumContentsLength(24)
        self._files.activated.connect(lambda number: None if self._remaking else self._look_at(number))
        self._facts, self._total = named(label(role="hint"), "Size of the picture"), named(label(), "Size on disk")
        self._notes = named(label(role="warning", wrap=True), "Notes", "What this format cannot hold")
        self._view, self._text = OutputView(), named(QPlainTextEdit(), "Text of the output")
        self._text.setReadOnly(True)
        self._text.setTabChangesFocus(True)
        self._text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self._text.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.controls: list[QWidget] = [self._files, self._view, self._text]
        self._stack = QStackedWidget()
        self._stack.addWidget(self._view)
        self._stack.addWidget(self._text)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(row(self._files, self._facts, None, self._total, spacing=10))
        column.addWidget(self._stack, 1)
        column.addWidget(self._notes)
        self._start = QTimer(self)
        self._start.timeout.connect(self._make)
        self._busy = QTimer(self)
        self._busy.timeout.connect(self._show_progress)

    @property
    def working(self) -> bool:
        return self._start.isActive() or self._making.task is not None

    def show_job(self, job: ExportJob) -> None:
        self.stop()
        self._job, self.problem, self._remaking = job, "", True
        self._start.start(_SETTLE_MS)

    def show_problem(self, error: UserError) -> None:
        self.stop()
        self.problem = str(error)
        self._files.clear()
        self._total.clear()
        self._notes.hide()
        self._show(_PreviewContent([], "", ""))

    def stop(self) -> None:
        self._start.stop()
        self._busy.stop()
        self._making.cancel()

    def _make(self) -> None:
        job, tab, document = self._job, self._editor.tab, self._editor.document
        assert job

        def work(progress: Progress) -> Output:
            output = export_files(document, [job], tab.name, progress)
            check_not_inputs(output.files, [*source_paths(document), *tab.inputs, *filter(None, [tab.project])])
            return output

        def done(output: Output) -> None:
            self._document, self._output, self._remaking = document, output, False
            self._list_files()

        self._run(work, done)

    def _list_files(self) -> None:
        paths = list(self._output.files)[:_MOST_FILES_LISTED]
        names, before = [path.name for path in paths], self._files.currentText()
        wanted = self._job and not format_of(self._job).any_text_suffix  # a template's text is what is being tried
        pictures = (n for n, path in enumerate(paths) if wanted and path.suffix.lower() in PICTURE_SUFFIXES)
        self._files.clear()
        self._files.addItems(names)
        self._files.setCurrentIndex(names.index(before) if before in names else next(pictures, 0))
        self._notes.setText("\n".join(self._output.notes))
        self._notes.setVisible(bool(self._output.notes))
        self._look_at(self._files.currentIndex())

    def _look_at(self, number: int) -> None:
        document, (path, content) = self._document, list(self._output.files.items())[number]
        job, _, paths = next(each for each in self._output.sets if path in each.paths)

        def work(progress: Progress) -> _PreviewContent:
            look = preview_file(document, job, paths.index(path), content, progress)
            panes = [ShownPane(title, list(map(to_qimage, pictures)), times) for title, pictures, times in look.panes]
            facts = [f"{look.size.w}×{look.size.h}"] if look.size else []
            if times := panes[0].milliseconds if panes else []:
                facts += [f"{len(times):,} frames", f"{sum(times) / 1000:.2f} s"]
            return _PreviewContent(panes, look.text, "  ·  ".join(facts))

        def done(shown: _PreviewContent) -> None:
            self.stop()
            self._total.setText(size_text(self._output.files))
            self._show(shown)

        self._run(work, done)

    def _run(self, work: Callable[[Progress], Result], done: Callable[[Result], None]) -> None:
        self.stop()
        self._making.replace(self._editor.tasks.run("", work, done, failed=self.show_problem, queue="export preview"))
        self._busy.start(_BUSY_MS)

    def _show_progress(self) -> None:
        share = self._making.task and self._making.task.progress.fraction
        self._total.setText(f"Working… {share:.0%}" if share else "Working…")

    def _show(self, shown: _PreviewContent) -> None:
        self._facts.setText(shown.facts)
        self._text.setPlainText(shown.text)
        self._view.show_panes(shown.panes, self.problem and sentence(self.problem))
        self._stack.setCurrentWidget(self._text if shown.text else self._view)
        self.settled.emit()
