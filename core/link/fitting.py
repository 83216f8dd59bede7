"""Fits a picture into a file's own format, depth and palette, and tells what does not fit."""

import tempfile
from pathlib import Path

import numpy as np

from core.base.geometry import Rect, bands
from core.base.pixels import COLOUR_BITS, Pixels, Rgba, as_rgba, as_words
from core.base.progress import Progress
from core.base.wording import counted
from core.colour.inks import ground, nearest, rgba_of
from core.formats import images
from core.formats.images.like import Encoding, encoding_of
from core.model.document import Document
from core.model.sheet import Sheet
from core.model.transparency import Key, Transparency


def fitted(path: Path, old: Document, new: Sheet, rule: Transparency, progress: Progress) -> tuple[bytes, list[str]]:
    """The new content for the file, which now holds `old`; and what it loses. Both sheets have one layer."""
    encoding = encoding_of(path.read_bytes(), old)
    if not encoding.has_alpha and isinstance(rule, Key):
        new = _holes_keyed(new, rule)
    stored = new.layers[0].plane.read()
    if not encoding.entries:
        content = encoding.encode(new.colours_of(stored), None)
    elif new.palette and stored.max() < encoding.entries:
        content = encoding.encode(stored, new.palette[: encoding.entries])
    else:
        content = encoding.encode(*_in_palette(new.colours_of(stored), old.sheet, encoding))
    losses = [f"{path.name} {encoding.caveat}."] if encoding.caveat else []
    areas = [frame.rect for frame in old.frames.values()] or bands(new.rect)
    return content, losses + _losses(new, _read_back(content, progress), areas, f"{path.name} ({encoding.name})")


def _holes_keyed(sheet: Sheet, key: Key) -> Sheet:
    """Where a format has no alpha, the key's colour is how it says clear."""
    stored = sheet.layers[0].plane.read()
    holes = sheet.colours_of(stored)[..., 3] == 0
    if not holes.any():
        return sheet
    document, keyed = ground(Document(sheet, key.but(outside_only=False)), 0)
    stored = stored.copy()
    stored[holes] = keyed
    return Sheet.of(stored, document.sheet.palette)


def _in_palette(rgba: Pixels, old: Sheet, encoding: Encoding) -> tuple[Pixels, tuple[Rgba, ...]]:
    """The file's entries keep their order. New colours follow, the commonest first, while there is room."""
    words = np.where(rgba[..., 3] == 0, np.uint32(0), as_words(rgba)) if encoding.has_alpha else as_words(rgba)
    colours, counts = np.unique(words, return_counts=True)
    palette = list(old.palette or ())
    known = {colour if colour[3] else (0, 0, 0, 0) for colour in palette}
    commonest = map(rgba_of, as_rgba(colours[np.argsort(-counts, kind="stable")[: 2 * encoding.entries]]))
    palette += [colour for colour in commonest if colour not in known][: max(0, encoding.entries - len(palette))]
    choices = np.array([colour if colour[3] else (0, 0, 0, 0) for colour in palette], np.uint8)
    indices = nearest(as_rgba(colours), choices).astype(np.uint8)[np.searchsorted(colours, words)]
    if old.palette:  # entries of one colour stay apart where nothing was painted
        both = old.rect.intersection(Rect(0, 0, rgba.shape[1], rgba.shape[0]))
        before = old.layers[0].plane.read(both)
        np.copyto(indices[both.slices], before, where=as_words(old.colours_of(before)) == as_words(rgba)[both.slices])
    return indices, tuple(palette)


def _read_back(content: bytes, progress: Progress) -> Sheet:
    with tempfile.TemporaryDirectory() as folder:
        trial = Path(folder, "trial")
        trial.write_bytes(content)
        return images.read(trial, progress).document.sheet


def _losses(wanted: Sheet, got: Sheet, areas: list[Rect], name: str) -> list[str]:
    alphas = colours = 0
    for band in areas:
        ours, theirs = (sheet.colours_of(sheet.layers[0].plane.read(band)) for sheet in (wanted, got))
        alphas += int(np.count_nonzero(ours[..., 3] != theirs[..., 3]))
        differing = (as_words(ours) ^ as_words(theirs)) & COLOUR_BITS != 0
        colours += int(np.count_nonzero(differing & (ours[..., 3] > 0)))
    counts = ((alphas, "the transparency"), (colours, "the exact colour"))
    return [f"{name} cannot hold {what} of {counted(n, 'pixel')}." for n, what in counts if n]
