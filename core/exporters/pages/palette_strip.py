"""Pages for a palette shader: pictures of column numbers, and a strip with a row of colours for each variant."""

from collections.abc import Sequence

import numpy as np

from core.base.errors import UserError
from core.codecs.png.writing import png_of
from core.exporters.colours.indexed import PALETTE_SIZE, indices_hold
from core.exporters.frames.bitmap import Bitmap
from core.exporters.frames.shared_layout import digest
from core.exporters.job.file_names import page_paths, strip_path
from core.exporters.job.selection import chosen_variants
from core.exporters.output import Output
from core.imaging.pixels import COLOUR_BITS, Pixels, as_words
from core.model.document import Document
from core.model.export_job import ExportJob
from core.model.variant import PLAIN


def strip_images(documents: Sequence[Document], job: ExportJob, rows: Sequence[Sequence[Bitmap]]) -> Output:
    """`rows` has the pages of each document, the plain one first. They are in one layout."""
    keeps_entries = documents[0].sheet.palette is not None and all(
        page.indices is not None and indices_hold(document, page, page.ink)
        for document, pages in zip(documents, rows, strict=True)
        for page in pages
    )
    if keeps_entries:
        columns = [page.indices for page in rows[0] if page.indices is not None]
        width = max(len(documents[0].sheet.palette or ()), *(int(each.max()) + 1 for each in columns))
        strip = np.array([each.sheet.colours_of(np.arange(width, dtype=np.uint8)) for each in documents])
    else:
        columns, strip = _columns_by_colour(rows)
    paths = page_paths(job, len(columns))
    files = {
        path: png_of(_lookup(each, page), quick=True) for path, each, page in zip(paths, columns, rows[0], strict=True)
    }
    strip[..., 3] = 255
    files[strip_path(paths[0])] = png_of(strip, space=documents[0].colour_space)
    variants = [variant for variant in chosen_variants(documents[0], job) if variant]
    notes = [f"The strip's rows are, from the top: {', '.join([PLAIN, *(each.name for each in variants)])}."]
    if layered := [f"'{each.name}'" for each in variants if each.shown or each.hidden]:
        notes.append(f"A strip holds only colours, not the layers shown or hidden in {', '.join(layered)}.")
    return Output(files, tuple(notes))


def _columns_by_colour(rows: Sequence[Sequence[Bitmap]]) -> tuple[list[Pixels], Pixels]:
    """Pixels share a column if they are alike in every row. Where layers blend, one colour may need several."""
    inks = [page.ink for page in rows[0]]
    colours = [np.concatenate([page.colours[ink] for page, ink in zip(pages, inks, strict=True)]) for pages in rows]
    digests = digest((as_words(each) & COLOUR_BITS).astype(np.uint64) for each in colours)
    _, firsts, kinds = np.unique(digests, return_index=True, return_inverse=True)
    if len(firsts) > PALETTE_SIZE:
        raise UserError(f"a palette strip holds {PALETTE_SIZE} colours, and this art has {len(firsts):,}")
    order = np.argsort(as_words(colours[0][firsts]) & COLOUR_BITS, kind="stable")
    numbers, columns, done = order.argsort().astype(np.uint8)[kinds], [], 0
    for ink in inks:
        columns.append(np.zeros(ink.shape, np.uint8))
        columns[-1][ink] = numbers[done : (done := done + int(ink.sum()))]
    strip = np.array([each[firsts[order]] for each in colours])
    return columns, strip if len(firsts) else np.zeros((len(rows), 1, 4), np.uint8)


def _lookup(columns: Pixels, page: Bitmap) -> Pixels:
    """Grey by its column, with the art's alpha."""
    grey = columns * page.ink
    return np.dstack([grey, grey, grey, page.colours[..., 3]])
