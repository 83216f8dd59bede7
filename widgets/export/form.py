"""The settings that a job's format uses, as a form."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QScrollArea, QWidget

from core.exporters.job.options import (
    depths_to_try,
    format_of,
    is_compact,
    layout_of,
    merges_duplicates,
    picture_bits_of,
    used_options,
)
from core.exporters.job.settings import SETTINGS, Control
from core.exporters.job.suggestions import suggested_sprite
from core.importers.registry import Family
from core.model.document import Document
from core.model.export_job import Depth, ExportJob
from core.model.variant import PLAIN
from widgets.common.controls import form, label
from widgets.export.fields import ChoiceField, FileField, NamesField, field_for
from widgets.session.layer_edits import layer_rows


class JobForm(QWidget):
    changed = Signal(str, object)  # a field of the job, and its new value

    def __init__(self, area: QScrollArea) -> None:
        super().__init__()
        self.rows = form(self)
        area.setWidget(self)  # while it is empty: a new parent has every field styled again
        self.fields = {setting.field: field_for(setting) for setting in SETTINGS}
        self._shapes_heading = label(role="heading")
        for name, field in self.fields.items():
            if name == "threshold":
                self.rows.addRow(self._shapes_heading)
            field.changed.connect(partial(self.changed.emit, name))
            self.rows.addRow("" if field.setting.control is Control.SWITCH else field.setting.label, field)

    def show_job(self, job: ExportJob, document: Document) -> None:
        names = {
            "animations": [animation.name for animation in document.animations if animation.steps],
            "layers": list(dict.fromkeys(document.sheet.paths[row.number] for row in layer_rows(document.sheet, True))),
            "variants": [PLAIN, *(variant.name for variant in document.variants)],
        }
        # What this document gives no choice about is left out, unless the job says something of it.
        idle = {name for name, among in names.items() if len(among) < 2} | (
            {"stage_seconds"} if document.stage.empty else set()
        )
        idle |= set() if document.variants else {"palette_strip"}
        if format_of(job).family not in (Family.SHEET, Family.ATLAS):  # seldom wanted of the others
            idle.add("more_scales")
        shown = used_options(job) - {name for name in idle if not getattr(job, name)}
        # A scene always has shapes, so no switch says what their settings are for.
        always_shapes = "tolerance" in shown and "polygons" not in shown and format_of(job).family is not Family.MASK
        self._shapes_heading.setText("Mask and collision shapes" if job.with_mask else "Collision shapes")
        self.rows.setRowVisible(self._shapes_heading, always_shapes)
        outcomes = _outcomes(job, document)
        for name, field in self.fields.items():
            if isinstance(field, NamesField):
                field.names = names[name]
            elif isinstance(field, FileField):
                field.suggestion = suggested_sprite(job.output)
            elif isinstance(field, ChoiceField) and name in outcomes:
                if name == "depth":
                    field.offer(format_of(job).depths)
                field.explain_unset(outcomes[name])
            field.show_value(merges_duplicates(job) if name == "merge" else getattr(job, name))
            self.rows.setRowVisible(field, name in shown)


def _outcomes(job: ExportJob, document: Document) -> dict[str, str]:
    """What each choice comes to if it is left unset."""
    blit, depth = document.stage.blit, depths_to_try(document, job.but(depth=None))[0]
    compact = depth is Depth.RGBA and is_compact(job.but(depth=None))
    return {
        "mode": "raw mask" if blit.is_raw_mask else blit.mode,
        "layout": layout_of(job.but(layout=None)),
        "picture": picture_bits_of(job.but(picture=None)),
        "depth": "smallest" if compact else depth if depth is Depth.INDEXED else depth.upper(),
    }
