"""Restores a file as it is opened or read again."""

from dataclasses import replace

from core.analysis.restoration.summary import outcome_text
from core.base.progress import Progress
from core.commands.restoration import restore_as_read, why_not_restorable
from core.importers.imported import Imported
from core.importers.registry import is_lossy
from core.model.restoration import Restoration


def with_restoration(imported: Imported, how: Restoration, progress: Progress) -> Imported:
    """A note says what was done, or why nothing was."""
    document = imported.document
    if reason := why_not_restorable(document) or ("it has art off its canvas" if imported.off_sheet else ""):
        return replace(imported, notes=(*imported.notes, f"not restored: {reason}"))
    document, restored = restore_as_read(document, how, is_lossy(document.source), progress)
    return replace(imported, document=document, notes=(*imported.notes, outcome_text(restored)))
