"""What the fixes that change pixels have in common."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from core.base.progress import Progress
from core.checks.components import Runs
from core.checks.finding import Finding, Fix
from core.checks.frame_batch import FrameBatch, batch_groups
from core.commands.pixels import check_paintable, cut_layer, erase, ink_area
from core.compositor.render_plan import shown_layers
from core.imaging.region import Region
from core.model.document import Document
from core.model.frame_index import index_of

PixelFix = Callable[[Document, FrameBatch, Runs], Document]


def pixel_fix(label: str, tip: str, fix: PixelFix) -> Fix:
    def apply(document: Document, findings: Sequence[Finding], progress: Progress) -> Document:
        for batch, runs in pixels_found(document, findings, progress):
            document = fix(document, batch, runs)
        return document

    return Fix(label, tip, apply)


def pixels_found(
    document: Document, findings: Sequence[Finding], progress: Progress
) -> Iterator[tuple[FrameBatch, Runs]]:
    """The pixels of these findings, batch by batch. They are found again, since a finding does not keep them."""
    index = index_of(document.frames)
    for finder in dict.fromkeys(finding.finder for finding in findings if finding.finder):
        numbers = [index.numbers[each.frame] for each in findings if each.finder is finder and each.frame is not None]
        boxes = index.edges.T[np.array(numbers, np.intp)]
        groups = batch_groups(boxes)
        for group in progress.through(groups):
            batch = FrameBatch(document, boxes[group])
            if len(runs := batch.cached(finder)):
                yield batch, runs


def layers_showing(document: Document, region: Region, unless_cleared: bool = True) -> Iterator[tuple[int, Region]]:
    """Each visible layer that has something in the region, and where. One that is locked is refused."""
    for number in shown_layers(document.sheet):
        if not (
            part := region.clipped(ink_area(document, number, region.rect) if unless_cleared else region.rect)
        ).empty:
            cutout = cut_layer(document, number, part.rect)
            if not (part := part.where(cutout.ink if unless_cleared else cutout.stored[..., 3] > 0)).empty:
                check_paintable(document, number)
                yield number, part


def erased(document: Document, batch: FrameBatch, runs: Runs) -> Document:
    for layer, region in layers_showing(document, batch.region(runs)):
        document = erase(document, layer, [region])
    return document
