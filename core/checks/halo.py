"""Edge pixels that are almost the key, or part key. An outline or a shade is one colour that the art uses elsewhere."""

from collections.abc import Iterator

import numpy as np

from core.analysis.keying.fringe import DEFAULT_TOLERANCE
from core.checks.batch import NO_RUNS, Finder, FrameBatch
from core.checks.components import Runs, runs_of
from core.checks.finding import Finding, FindingKind
from core.checks.frame_cache import FrameCache
from core.checks.halo_kernels import mark_fringe
from core.checks.key_colour import has_garish_key
from core.checks.repair import layers_showing, pixel_fix
from core.commands.cleanup import remove_fringe
from core.commands.scope import Scope
from core.model.document import Document

_THICKEST = 4
_THICKEST_GARISH = 64  # a patch of nearly magenta is no art, however large


def tainted(batch: FrameBatch) -> Runs:
    marks, fringed = mark_fringe(batch, has_garish_key(batch.document))
    if not fringed.any():
        return NO_RUNS
    runs = runs_of(marks, batch.frames)
    return runs[fringed[runs[:, 0]]]


FINDERS: tuple[Finder, ...] = (tainted,)


def check(survey: FrameCache) -> Iterator[Finding]:
    yield from survey.findings(FindingKind.FRINGE, tainted, "{} tinted by the key", (REMOVE,), False)


def _removed(document: Document, batch: FrameBatch, runs: Runs) -> Document:
    """A thick fringe is peeled."""
    garish = has_garish_key(document)
    tolerance = DEFAULT_TOLERANCE * (2 if garish else 1)  # a key's range is noisy too; only what was found can change
    for _ in range(_THICKEST_GARISH if garish else _THICKEST):
        region = batch.region(runs)
        list(layers_showing(document, region))  # refuses a locked one
        document = remove_fringe(document.but(frames={}), tolerance, Scope(selection=region)).but(
            frames=document.frames
        )
        if document.sheet is batch.document.sheet:
            break
        batch = FrameBatch(document, batch.frames[np.unique(runs[:, 0])] + batch.area.origin * 2)
        if not len(runs := batch.once(tainted)):
            break
    return document


REMOVE = pixel_fix("Remove", "What is mostly key becomes key; what is mostly art takes the art's colour", _removed)
