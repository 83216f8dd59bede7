"""The one export dialog: a format, its settings and a file, beside a live picture of what would be written."""

import os
from itertools import pairwise
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QGridLayout,
    QLineEdit,
    QPushButton,
    QWidget,
)

from core.base.errors import UserError
from core.commands.jobs import remove_job
from core.exporters.job.file_names import ANIMATION, VARIANT, source_paths
from core.exporters.job.options import format_of, in_format, used_options, without_unused_options
from core.exporters.job.suggestions import (
    for_each,
    is_one_clip,
    runnable_jobs,
    suggested_name,
    suggested_output,
    suggested_sprite,
    with_suffix_of,
    with_suggested_animations,
)
from core.importers.registry import DEFAULTS, WRITABLE, Family, format_for, keeps_suffix
from core.model.export_job import ExportJob
from widgets.common.controls import SegmentedControl, icon_button, label, named, row, scroll_area
from widgets.common.file_dialogs import ask_for_folder, ask_to_save
from widgets.common.settings import LAST_FOLDER
from widgets.export.form import JobForm
from widgets.export.format_list import format_list
from widgets.export.preview import OutputPreview
from widgets.session.editor import Editor

_FORM_WIDTH = 340
_IN_THE_NAME = "animations", "layers", "variants", "template"  # the fields that a suggested name depends on
_MASK_SUFFIXES = DEFAULTS[Family.MASK].suffixes
_NEW_FORMATS = [DEFAULTS[family].name for family in (Family.ANIMATION, Family.ATLAS, Family.SHEET)]


class ExportDialog(QDialog):
    chosen = Signal(object, bool)  # the ExportJob, and whether the project is to keep it

    def __init__(self, parent: QWidget, editor: Editor, start: ExportJob, folder: Path | None = None) -> None:
        """If `start` has no output, one is suggested, in `folder` or else beside the document."""
        super().__init__(parent)
        self.setWindowTitle(f"Export {editor.tab.name}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._editor = editor
        self._folder = folder or (editor.tab.path.absolute().parent if editor.tab.path else LAST_FOLDER.get())
        self._job = start if start.output.name else self._with_suggested_name(start)
        grid = QGridLayout(self)
        grid.addWidget(scroll := scroll_area(), 0, 0)
        scroll.setFixedWidth(_FORM_WIDTH)
        scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._form, self.preview = JobForm(scroll), OutputPreview(editor)
        self._build_choosers()
        self._build_destination()
        self._lay_out(grid)
        self._form.changed.connect(self._set_field)
        self.preview.settled.connect(self._enable_export)
        editor.changed.connect(self._refresh)
        self._refresh()
        self._formats.setFocus()

    @property
    def job(self) -> ExportJob:
        """As it would be run. The form keeps the settings of other formats, for when the artist goes back to them."""
        return without_unused_options(self._job.but(output=with_suffix_of(self._job)))

    def accept(self) -> None:
        job, keep = self.job, self._keep.isChecked()
        self.chosen.emit(job if keep else job.but(on_save=False), keep)
        super().accept()

    def done(self, result: int) -> None:
        self._editor.changed.disconnect(self._refresh)
        self.preview.stop()
        super().done(result)

    def _build_choosers(self) -> None:
        self._saved = named(QComboBox(), "Saved export", "The exports that this project keeps; Repeat Export runs all")
        self._saved.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._saved.activated.connect(self._choose_saved)
        self._forget = icon_button("delete-outline", "Forget this saved export", self._forget_saved)
        self._saved_row = row(self._saved, self._forget)
        self._formats = named(format_list(), "Format", "The game engine, or the kind of file to write")
        self._formats.activated.connect(lambda _: self._choose_format(self._formats.currentData()))
        kinds = {suffix: (suffix[1:].upper(), f"Write the mask as {suffix[1:].upper()}") for suffix in _MASK_SUFFIXES}
        self._kinds = SegmentedControl("File type", kinds)
        self._kinds.chosen.connect(lambda suffix: self._rename(self.job.output.with_suffix(suffix)))
        for position, entry in enumerate(
            [("Saved", self._saved_row), ("Format", self._formats), ("Type", self._kinds)]
        ):
            self._form.rows.insertRow(position, *entry)

    def _build_destination(self) -> None:
        self._name = named(
            QLineEdit(), "File", "Where to write; {animation}, {layer} or {variant} in it gives each a file"
        )
        self._name.textEdited.connect(self._typed)
        self._browse = named(QPushButton("Browse…"), "Browse", "Choose where to write")
        self._browse.setAutoDefault(False)
        self._browse.clicked.connect(self._ask_where)
        self._each = _check_box("A file for each animation", "Puts {animation} in the file's name")
        self._each.clicked.connect(self._split_by_animation)
        self._each_variant = _check_box("A file for each variant", "Puts {variant} in the name; all share one layout")
        self._each_variant.clicked.connect(lambda wanted: self._set(output=for_each(VARIANT, self.job.output, wanted)))
        self._keep = _check_box("Keep in the project", "Repeat Export and `spriteloom export` will run it again")
        self._keep.setChecked(True)
        self._on_save = _check_box("Export on every save", "Run this export whenever the project is saved")
        self._on_save.clicked.connect(lambda wanted: self._set(on_save=wanted))
        self._keep.toggled.connect(self._on_save.setEnabled)
        self._buttons = QDialogButtonBox()
        self._buttons.addButton("Cancel", QDialogButtonBox.ButtonRole.RejectRole).setAutoDefault(False)
        self._export = self._buttons.addButton("Export", QDialogButtonBox.ButtonRole.AcceptRole)
        self._export.setDefault(True)
        self._buttons.accepted.connect(self.accept)
        self._buttons.rejected.connect(self.reject)

    def _lay_out(self, grid: QGridLayout) -> None:
        grid.setHorizontalSpacing(12)
        grid.addWidget(self.preview, 0, 1)
        grid.addWidget(row(label("File"), self._name, self._browse, spacing=8), 1, 0, 1, 2)
        grid.addWidget(
            row(self._keep, self._on_save, self._each, self._each_variant, None, self._buttons, spacing=14), 2, 0, 1, 2
        )
        grid.setRowStretch(0, 1)
        first: list[QWidget] = [self._saved, self._forget, self._formats, *self._kinds.buttons.values()]
        settings = [part for field in self._form.fields.values() for part in field.parts]
        last = [
            self._name,
            self._browse,
            self._keep,
            self._on_save,
            self._each,
            self._each_variant,
            *self._buttons.buttons(),
        ]
        for before, after in pairwise([*first, *settings, *self.preview.controls, *last]):
            self.setTabOrder(before, after)
        self.resize(1080, min(660, self.screen().availableSize().height() - 60))

    def _refresh(self) -> None:
        document, job, saved = self._editor.document, self.job, runnable_jobs(self._editor.document)
        self._form.show_job(self._job, document)
        self._formats.setCurrentIndex(self._formats.findData(job.format))
        self._form.rows.setRowVisible(self._kinds, format_of(job) is DEFAULTS[Family.MASK])
        if job.output.suffix.lower() in _MASK_SUFFIXES:
            self._kinds.show_value(job.output.suffix.lower())
        self._saved.clear()
        self._saved.addItems([*(each.output.name for each in saved), "New export"])
        self._saved.setCurrentIndex(next((n for n, each in enumerate(saved) if each.output == job.output), len(saved)))
        self._forget.setEnabled(self._saved.currentIndex() < len(saved))
        self._form.rows.setRowVisible(self._saved_row, bool(saved))
        if self._path_of(self._name.text()) != self._job.output:
            self._name.setText(str(job.output))
        self._on_save.setChecked(job.on_save)
        self._each.setChecked(ANIMATION in str(job.output))
        self._each.setVisible(
            self._each.isChecked() or ("animations" in used_options(job) and len(document.animations) > 1)
        )
        self._each_variant.setChecked(by_variant := VARIANT in str(job.output))
        self._each_variant.setVisible(by_variant or ("variants" in used_options(job) and bool(document.variants)))
        self.preview.show_job(job)
        self._enable_export()

    def _enable_export(self) -> None:
        self._export.setEnabled(not self.preview.problem)

    def _set(self, **fields: Any) -> None:
        self._job = self._job.but(**fields)
        self._refresh()

    def _set_field(self, field: str, value: Any) -> None:
        job = self._job.but(**{field: value})
        output = self._output_for(job) if field in _IN_THE_NAME else job.output
        if field in ("variants", "palette_strip") and (job.palette_strip or len(job.variants) > 1):
            output = for_each(VARIANT, output, not job.palette_strip)
        self._set(**{field: value}, output=output)

    def _split_by_animation(self, wanted: bool) -> None:
        job = self._with_fitting_animations(self._job.but(output=for_each(ANIMATION, self.job.output, wanted)))
        self._set(animations=job.animations, output=self._output_for(job))

    def _choose_saved(self, index: int) -> None:
        saved = runnable_jobs(self._editor.document)
        if index < len(saved):
            self._job = saved[index]
        else:
            used = {job.format for job in saved}
            format = next((name for name in _NEW_FORMATS if name not in used), _NEW_FORMATS[0])
            new = with_suggested_animations(ExportJob(Path(), format), self._editor.document, self._editor.animation)
            self._job = self._with_suggested_name(new, unlike=[job.output for job in saved])
        self._refresh()

    def _forget_saved(self) -> None:
        output = self.job.output
        self._editor.apply(f"Forget Export {output.name}", lambda document: remove_job(document, output))

    def _choose_format(self, format: str) -> None:
        job = self._with_fitting_animations(in_format(self._job, format))
        job = job if job.depth in format_of(job).depths else job.but(depth=None)
        output = self._output_for(job)
        self._job = job.but(
            output=output, sprite=suggested_sprite(output) if "sprite" in format_of(job).options else ""
        )
        self._refresh()

    def _with_fitting_animations(self, job: ExportJob) -> ExportJob:
        """The one animation of a GIF must not become all that an atlas holds. A list of several is the artist's own."""
        if is_one_clip(job) == is_one_clip(self._job) or len(job.animations) > 1:
            return job
        return with_suggested_animations(job, self._editor.document, self._editor.animation)

    def _output_for(self, job: ExportJob) -> Path:
        """A name that was only suggested follows the job, and the artist's own just gets its suffix."""
        before = self._job
        if for_each(ANIMATION, before.output, False).name != self._with_suggested_name(before).output.name:
            return with_suffix_of(job)
        output = before.output.with_name(self._with_suggested_name(job).output.name)
        each = ANIMATION in job.output.name and "animations" in used_options(job)
        return for_each(ANIMATION, output, True) if each else output

    def _with_suggested_name(self, job: ExportJob, unlike: list[Path] | None = None) -> ExportJob:
        tab = self._editor.tab
        taken = [*tab.inputs, *source_paths(tab.document), *(unlike or [])]
        output = suggested_output(job, self._folder, suggested_name(job, tab.document, tab.name), taken)
        return job.but(output=output, sprite=suggested_sprite(output) if "sprite" in format_of(job).options else "")

    def _typed(self, text: str) -> None:
        """As on the command line, a suffix chooses its format."""
        path = self._path_of(text)
        if path is None:
            self.preview.show_problem(UserError("give the file a name"))
            return
        job, format = self._job.but(output=path), format_for(path, WRITABLE)
        if format and not keeps_suffix(format_of(job), path):
            job = in_format(job, format.name).but(depth=None)
        self._job = self._with_fitting_animations(job).but(output=self._job.output)
        self._rename(path)

    def _path_of(self, text: str) -> Path | None:
        name = text.strip().replace("\0", "")
        path = Path(os.path.normpath(self._folder / os.path.expanduser(name)))  # noqa: PTH111 (Path's raises)
        return path if name and path.name else None

    def _rename(self, output: Path) -> None:
        """A sprite's name follows its mask's until the artist gives it one."""
        follows = self._job.sprite == suggested_sprite(self.job.output)
        self._job = self._job.but(output=output)
        self._set(sprite=suggested_sprite(self.job.output) if follows else self._job.sprite)

    def _ask_where(self) -> None:
        format = format_of(self._job)
        if suffixes := [self.job.output.suffix] if format.any_text_suffix else format.suffixes:
            path = ask_to_save(self, "Export to", {format.label: suffixes}, self.job.output, confirm=False)
        else:
            path = ask_for_folder(self, "Export into")
        if path:
            self._rename(path)


def _check_box(text: str, tip: str) -> QCheckBox:
    return named(QCheckBox(text), text, tip)
