"""Opening: a codec decodes each file, an importer makes a document of it, and that is keyed and cut into frames."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING

from core.analysis.slicing.cut import Suggestion
from core.base.errors import file_errors
from core.base.progress import Progress
from core.importers.imported import Imported
from core.importers.keying import KeyChoice, has_flat_frames, with_key
from core.importers.layered.after_cutting import hidden_notes, with_cels_placed, with_covered_layers_hidden
from core.importers.reading import family_of, read_files
from core.importers.registry import Family
from core.model.blit import Convention
from core.model.document import Document
from core.model.grid import Grid
from core.model.restoration import Restoration
from core.model.video_choice import VideoChoice

if TYPE_CHECKING:
    from core.commands.cleanup_recipe import CleanupRecipe

_CutAndRunnerUp = tuple[Document, Suggestion | None]


class PixelChoice(StrEnum):
    """Whose pixels to use when a project's source has changed."""

    NEWEST = "newest"  # each cel from the side that changed it; refused if both changed one
    SOURCE = "source"
    PROJECT = "project"


@dataclass(frozen=True)
class OpenOptions:
    """Whatever is left unset comes from the file if it says, and is otherwise guessed."""

    grid: Grid | None = None
    whole: bool = False
    fps: Fraction | None = None
    key: KeyChoice | tuple[KeyChoice, ...] | None = None  # several clear all that any of them does
    mask: Path | None = None
    mask_convention: Convention | None = None
    pixels: PixelChoice | None = None  # unset is the newest
    preset: str = ""  # a standard layout's id, "auto" or "none"
    cleanup: "CleanupRecipe | None" = None
    restoration: Restoration | None = None  # unset restores nothing
    video: VideoChoice | None = None
    steady: bool = False


def open_document(paths: Sequence[Path], options: OpenOptions, progress: Progress) -> Imported:
    """`paths` are one of the groups of `group_paths`. To follow a project's source too, use core.sources.opening."""
    return apply_options(read_files(paths, progress, options.video), paths, options, progress)


def apply_options(imported: Imported, paths: Sequence[Path], options: OpenOptions, progress: Progress) -> Imported:
    """Restores, keys and cuts what `paths` held. The mask joins its inputs, and any remark on the cut its notes."""
    progress.report(0, 0)
    with file_errors(paths[0]):
        if options.restoration:
            from core.importers.restoring import with_restoration

            imported = with_restoration(imported, options.restoration, progress)
        document, runner_up = _key_and_cut(imported.document, paths[0].name, options, family_of(paths))
    notes, inputs = imported.notes, (*imported.inputs, *filter(None, [options.mask]))
    notes += (hidden := hidden_notes(imported.document.sheet, document.sheet))
    if options.video and not (document.source and document.source.video and family_of(paths) is not Family.PROJECT):
        notes += ("this is not a video, so the options for one do nothing",)
    if imported.off_sheet or hidden:
        document = with_cels_placed(document, imported)
    if document.frames is not imported.document.frames:
        from core.analysis.slicing.cut_notes import padding_note

        notes += tuple(filter(None, [padding_note(document)]))
    if options.cleanup:
        with file_errors(paths[0]):
            document = options.cleanup.apply(document)
    if options.steady:
        from core.commands.pivots import steady_animations

        with file_errors(paths[0]):
            document = steady_animations(document, progress)
    return replace(imported, document=document, notes=notes, inputs=inputs, runner_up=runner_up)


def key_and_cut(document: Document, name: str, options: OpenOptions, family: Family = Family.SHEET) -> Document:
    """Applies the mask or key, the cut and the frame rate, in that order. `name` may hint at the grid."""
    return _key_and_cut(document, name, options, family)[0]


def _key_and_cut(document: Document, name: str, options: OpenOptions, family: Family) -> _CutAndRunnerUp:
    runner_up = None
    plain = family is not Family.PROJECT and not document.frames
    if options.mask:
        from core.importers.mask_files import with_mask_file

        document = with_mask_file(document, options.mask, options.mask_convention)
    elif options.key or plain or has_flat_frames(Path(name), family):
        document = with_key(document, options.key or "auto", laid_out=family in (Family.FRAMES, Family.ANIMATION))
        document = with_covered_layers_hidden(document) if plain else document
    if options.grid or plain:
        document, runner_up = _cut(document, name, options)
    if options.preset:
        from core.commands.slicing import cut_by_preset

        document = cut_by_preset(document, options.preset, name)
        runner_up = runner_up if options.preset in ("auto", "none") else None
    return at_rate(document, options.fps) if options.fps else document, runner_up


def _cut(document: Document, name: str, options: OpenOptions) -> _CutAndRunnerUp:
    from core.commands.slicing import cut_by_grid, cut_whole, detect_and_cut  # most formats need no slicing

    if options.grid:
        return cut_by_grid(document, options.grid), None
    return (cut_whole(document), None) if options.whole else detect_and_cut(document, name)


def at_rate(document: Document, fps: Fraction) -> Document:
    duration = 1 / fps
    animations = (a.but(steps=tuple(step.but(duration=duration) for step in a.steps)) for a in document.animations)
    return document.but(animations=tuple(animations))
