"""Finds edge pixels that are nearly the key colour, or mixed with it, unless the art uses their colour inside too."""

from collections.abc import Iterator

import numpy as np

from core.analysis.keying.fringe import DEFAULT_TOLERANCE
from core.checks.components import Runs, runs_of
from core.checks.finding import Finding, FindingKind
from core.checks.frame_batch import NO_RUNS, Finder, FrameBatch
from core.checks.frame_cache import FrameCache
from core.checks.key_colour import has_vivid_key
from core.checks.pixel_fixes import layers_showing, pixel_fix
from core.checks.rules.fringe_kernels import mark_fringe
from core.commands.cleanup import remove_fringe
from core.commands.scope import Scope
from core.model.document import Document

_THICKEST = 4
_THICKEST_VIVID = 64  # a patch of nearly magenta is no art, however large


def fringe_pixels(batch: FrameBatch) -> Runs:
    marks, fringed = mark_fringe(batch, has_vivid_key(batch.document))
    if not fringed.any():
        return NO_RUNS
    runs = runs_of(marks, batch.frames)
    return runs[fringed[runs[:, 0]]]


FINDERS: tuple[Finder, ...] = (fringe_pixels,)


def check(cache: FrameCache) -> Iterator[Finding]:
    yield from cache.findings(FindingKind.FRINGE, fringe_pixels, "{} tinted by the key", (REMOVE,), False)


def _remove(document: Document, batch: FrameBatch, runs: Runs) -> Document:
    """Removes the fringe a ring at a time, until none is left."""
    vivid = has_vivid_key(document)
    tolerance = DEFAULT_TOLERANCE * (2 if vivid else 1)  # a key's range is noisy too; only what was found can change
    for _ in range(_THICKEST_VIVID if vivid else _THICKEST):
        region = batch.region(runs)
        list(layers_showing(document, region))  # refuses a locked one
        cleaned = remove_fringe(document.but(frames={}), tolerance, Scope(selection=region))
        document = cleaned.but(frames=document.frames)
        if document.sheet is batch.document.sheet:
            break
        batch = FrameBatch(document, batch.frames[np.unique(runs[:, 0])] + batch.area.origin * 2)
        if not len(runs := batch.cached(fringe_pixels)):
            break
    return document


REMOVE = pixel_fix("Remove", "What is mostly key becomes key; what is mostly art takes the art's colour", _remove)
