"""Export, Export Mask and Repeat Export, and the exports that follow a save."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from app.window import Window
from core.importers.registry import DEFAULTS, POLYGONS, WRITABLE, Family, format_for
from core.model.export_job import ExportJob
from core.model.transparency import Mask
from widgets.frames.polygon_bar import PolygonBar
from widgets.frames.polygon_overlay import PolygonOverlay
from widgets.session.actions import Menu

if TYPE_CHECKING:
    from widgets.export.exporter import Exporter

_STAGE_SECONDS = 5


def install(window: Window) -> None:
    editor = window.editor
    add = partial(window.ui_actions.add, menu=Menu.FILE)

    @cache
    def exporter() -> "Exporter":
        from app.folders import state_folder
        from core.exporters.disk.allowed_folders import AllowedFolders
        from widgets.export.exporter import Exporter

        made = Exporter(window, editor, AllowedFolders(state_folder()))
        window.closing.connect(made.before_closing)
        return made

    def show_dialog(family: Family, any_saved: bool = False, stage_seconds: float = 0) -> None:
        from core.exporters.job.suggestions import suggested_job

        convention = editor.document.stage.blit.convention
        new = ExportJob(Path(), DEFAULTS[family].name, stage_seconds=stage_seconds, convention=convention)
        exporter().show_dialog(suggested_job(editor.document, editor.animation, new, any_saved))

    def export() -> None:
        document = editor.document
        family = Family.ANIMATION if document.animations else Family.SHEET
        show_dialog(Family.MASK if isinstance(document.transparency, Mask) else family, any_saved=True)

    def export_layers() -> None:
        """Always as a new export, so that it takes neither the file nor the place of one of the whole sheet."""
        from core.exporters.job.suggestions import suggested_job

        document = editor.document
        new = ExportJob(Path(), DEFAULTS[Family.SHEET].name, convention=document.stage.blit.convention)
        like = suggested_job(document, editor.animation, new, any_saved=False)
        paths = dict.fromkeys(document.sheet.paths[number] for number in reversed(editor.selection.layers))
        exporter().show_dialog(like.but(output=Path(), layers=tuple(paths), on_save=False))

    def export_to(path: Path) -> None:
        from core.exporters.job.suggestions import with_suggested_animations

        document, format = editor.document, format_for(path, WRITABLE)
        assert format
        new = ExportJob(path, format.name, convention=document.stage.blit.convention)
        saved = (job for job in document.jobs if job.output == path)
        exporter().show_dialog(next(saved, with_suggested_animations(new, document, editor.animation)))

    def repeat() -> None:
        editor.interrupted.emit()
        if editor.document.jobs:
            exporter().repeat(editor.tab)
        else:
            export()

    def add_to_build_file() -> None:
        from app.folders import state_folder
        from core.exporters.disk.allowed_folders import AllowedFolders
        from widgets.export.build_file import add_exports_to_build_file

        add_exports_to_build_file(window, editor, AllowedFolders(state_folder()))

    add(
        "file.export",
        "Export…",
        export,
        group=40,
        keys="Ctrl+E",
        icon="export",
        tip="Write a GIF, a sprite sheet, an atlas, an Aseprite file, a mask, or files for Godot, Unity and others",
    )
    add(
        "file.export_animation",
        "Export Animation…",
        lambda: show_dialog(Family.ANIMATION),
        group=41,
        tip="Write the current animation as a GIF, APNG or WebP",
        enabled=lambda: editor.animation,
        contexts=("animations",),
    )
    add(
        "file.export_mask",
        "Export Mask…",
        lambda: show_dialog(Family.MASK),
        group=41,
        tip="Write the sheet's mask, and the sprite that goes with it",
    )
    _add_polygons(window, lambda job: exporter().show_dialog(job))
    add("layer.export", "Export Selected Layers…", export_layers, menu=Menu.LAYER, group=43, contexts=("layers",))
    add(
        "file.export_stage",
        "Record the Stage…",
        lambda: show_dialog(Family.ANIMATION, stage_seconds=_STAGE_SECONDS),
        menu=Menu.STAGE,
        group=42,
        icon="record-circle-outline",
        tip="Write what the stage shows as a GIF, APNG or WebP",
        enabled=lambda: not editor.document.stage.empty,
    )
    add(
        "file.repeat_export",
        "Repeat Export",
        repeat,
        group=43,
        keys="Ctrl+Shift+X",
        tip="Run every export that this project keeps",
    )
    tip = "Write this project's saved exports into a spriteloom.toml, for spriteloom build"
    add("file.build_file", "Add Exports to Build File…", add_to_build_file, group=43, tip=tip)
    window.documents.export_wanted.connect(export_to)
    editor.reloaded.connect(lambda tab: exporter().after_reload(tab) if tab.document.jobs else None)
    editor.saved.connect(lambda tab: exporter().after_save(tab) if tab.document.jobs else None)


def _add_polygons(window: Window, show_dialog: Callable[[ExportJob], object]) -> None:
    editor, overlay = window.editor, PolygonOverlay(window.editor, window.preview.canvas)

    def export() -> None:
        """The saved export if there is one, with the settings that the preview shows."""
        format = POLYGONS.name
        job = next(
            (job for job in reversed(editor.document.jobs) if job.format == format), overlay.job.but(format=format)
        )
        show_dialog(job.but(tolerance=overlay.job.tolerance, convex=overlay.job.convex) if overlay.shown else job)

    tip = "Write each frame's outline, traced from its mask, as JSON"
    action = window.ui_actions.add(
        "file.export_polygons", "Export Collision Polygons…", export, menu=Menu.FILE, group=41, icon="export", tip=tip
    )
    window.ui_actions.add(
        "view.polygons",
        "Collision Polygons in Preview",
        overlay.toggle,
        menu=Menu.VIEW,
        group=30,
        keys="Shift+F7",
        icon="vector-polygon",
        tip="Trace each frame's mask, with a tolerance that you can change while it plays",
        checked=lambda: overlay.shown,
    )
    window.preview.add_bar(PolygonBar(overlay, action))
