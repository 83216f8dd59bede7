"""Encodes a sheet in an existing file's format, depth and palette, and lists what that loses."""

from collections.abc import Iterator, Sequence
from io import BytesIO
from pathlib import Path

import numpy as np

from core.base.errors import UserError
from core.base.geometry import Rect, Size, bands
from core.base.progress import Progress
from core.base.wording import count_text
from core.codecs.records import StillPicture
from core.codecs.rewriting import Encoding, animation_encoding, lost_metadata, still_encoding
from core.commands.inks import erased_pixel, rgba_of
from core.imaging.palettes import nearest
from core.imaging.pixels import COLOUR_BITS, Pixels, Rgba, as_rgba, as_words
from core.importers.images import import_picture
from core.model.document import Document
from core.model.sheet import Sheet
from core.model.transparency import Key


def reencode(
    path: Path,
    old: Document,
    wanted: Document,
    progress: Progress,
    origins: Sequence[int | None] = (),
    moved: bool = False,
) -> tuple[bytes, list[str]]:
    """The new content for the file, which now holds `old`; and what it loses, found by reading that content back.

    Both sheets have one layer. `origins` gives, for each step, the old frame whose stored delay it keeps; by default
    each keeps its own. `moved` says that pixels have left their old places.
    """
    data, new, rule = path.read_bytes(), wanted.sheet, wanted.transparency
    encoding = _encoding(data, old, wanted, origins)
    if not encoding.has_alpha and isinstance(rule, Key):
        new = _with_key_for_clear(new, rule)
    stored = new.layers[0].plane.read()
    if not encoding.entries:
        content = encoding.encode(new.colours_of(stored), None)
    elif new.palette and stored.max() < encoding.entries:
        content = encoding.encode(stored, new.palette[: encoding.entries])
    else:
        content = encoding.encode(*_in_palette(new.colours_of(stored), old.sheet, encoding))
    losses = [f"{path.name} {encoding.caveat}."] if encoding.caveat else []
    if encoding.deep and moved:
        losses.append(f"{path.name} has 16 bits a channel, and pixels that were moved or scaled keep only 8.")
    got, name = import_picture(BytesIO(content), "", progress).document, f"{path.name} ({encoding.name})"
    if (got.sheet.size, len(got.frames)) != (new.size, len(wanted.frames)):
        raise UserError("Spriteloom cannot write this sheet in the way that the file is stored; export it instead")
    if (was := _picture_size(old)) != (now := _picture_size(got)):
        losses.append("{} changes size, from {}x{} to {}x{}.".format(path.name, *was, *now))
    losses += _losses(new, got.sheet, [frame.rect for frame in got.frames.values()] or bands(new.rect), name)
    losses += _timing_losses(wanted, got, name)
    if dropped := lost_metadata(data, content):
        losses.append(f"{path.name} loses its {', '.join(dropped)}.")
    return content, losses


def _encoding(data: bytes, old: Document, new: Document, origins: Sequence[int | None]) -> Encoding:
    picture = StillPicture(old.sheet.layers[0].plane.read(), old.sheet.palette)
    if not old.frames:
        return still_encoding(data, picture)
    rects, animation = [frame.rect for frame in new.frames.values()], new.animations[0]
    frames = zip(rects, (step.duration for step in animation.steps), origins or range(len(rects)), strict=True)
    return animation_encoding(data, picture, list(frames), animation.repeat)


def _picture_size(document: Document) -> Size:
    return next((frame.rect.size for frame in document.frames.values()), document.sheet.size)


def _timing_losses(wanted: Document, got: Document, name: str) -> Iterator[str]:
    for ours, theirs in zip(wanted.animations, got.animations, strict=True):
        pairs = [(a.duration, b.duration) for a, b in zip(ours.steps, theirs.steps, strict=True) if a != b]
        if pairs:
            example = "{:.4g} ms plays as {:.4g} ms".format(*(float(1000 * seconds) for seconds in pairs[0]))
            yield f"{name} cannot hold the duration of {count_text(len(pairs), 'step')}: {example}."
        if ours.repeat != theirs.repeat:
            yield f"{name} cannot hold the repeat count."


def _with_key_for_clear(sheet: Sheet, key: Key) -> Sheet:
    """The sheet with its clear pixels in the key's colour, for a format that has no alpha."""
    stored = sheet.layers[0].plane.read()
    holes = sheet.colours_of(stored)[..., 3] == 0
    if not holes.any():
        return sheet
    document, keyed = erased_pixel(Document(sheet, key.but(outside_only=False)), 0)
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


def _losses(wanted: Sheet, got: Sheet, areas: list[Rect], name: str) -> list[str]:
    alphas = colours = 0
    for band in areas:
        ours, theirs = (sheet.colours_of(sheet.layers[0].plane.read(band)) for sheet in (wanted, got))
        alphas += int(np.count_nonzero(ours[..., 3] != theirs[..., 3]))
        differing = (as_words(ours) ^ as_words(theirs)) & COLOUR_BITS != 0
        colours += int(np.count_nonzero(differing & (ours[..., 3] > 0)))
    counts = ((alphas, "the transparency"), (colours, "the exact colour"))
    return [f"{name} cannot hold {what} of {count_text(n, 'pixel')}." for n, what in counts if n]
