"""Edge pixels that are almost the key, or part key. An outline or a shade is one colour that the art uses elsewhere."""

from collections.abc import Iterator

import numpy as np

from core.checks.batch import NO_RUNS, Batch, Finder
from core.checks.finding import Finding, Flaw
from core.checks.halo_kernels import mark_fringe
from core.checks.key_colour import has_garish_key
from core.checks.parts import Runs, runs_of
from core.checks.repair import layers_showing, pixel_fix
from core.checks.survey import Survey
from core.colour.fringe import DEFAULT_TOLERANCE
from core.commands.cleanup import remove_fringe
from core.model.document import Document
from core.tools.scope import Scope

_THICKEST = 4
_THICKEST_GARISH = 64  # a patch of nearly magenta is no art, however large


def tainted(batch: Batch) -> Runs:
    marks, fringed = mark_fringe(batch, has_garish_key(batch.document))
    if not fringed.any():
        return NO_RUNS
    runs = runs_of(marks, batch.frames)
    return runs[fringed[runs[:, 0]]]


FINDERS: tuple[Finder, ...] = (tainted,)


def check(survey: Survey) -> Iterator[Finding]:
    yield from survey.findings(Flaw.FRINGE, tainted, "{} tinted by the key", (REMOVE,), False)


def _removed(document: Document, batch: Batch, runs: Runs) -> Document:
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
        batch = Batch(document, batch.frames[np.unique(runs[:, 0])] + batch.area.origin * 2)
        if not len(runs := batch.once(tainted)):
            break
    return document


REMOVE = pixel_fix("Remove", "What is mostly key becomes key; what is mostly art takes the art's colour", _removed)
