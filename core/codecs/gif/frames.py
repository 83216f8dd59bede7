"""Between whole pictures and a GIF's frames, which each draw over the one before."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from core.base.geometry import Rect
from core.base.limits import check_area
from core.base.progress import Progress, SubProgress
from core.codecs.gif.blocks import THEN_CLEAR, THEN_RESTORE, GifFile, GifFrame, encode, pack, parse
from core.codecs.records import AnimatedPicture, EncodedFrame, StillPicture
from core.imaging.colour_space import ColourSpace, rgb_profile
from core.imaging.palettes import Palette, covering, nearest, opaque_palette
from core.imaging.pixels import ALPHA_BITS, Pixels, Words, as_rgba, as_words

_LONGEST_DELAY = 2**16 - 1


def decode(file: IO[bytes], progress: Progress) -> StillPicture | AnimatedPicture:
    gif = parse(file.read())
    screen, patches, space = Rect(0, 0, *gif.size), gif.frames, ColourSpace(rgb_profile(gif.profile))
    check_area(max(screen.w * screen.h * len(patches), sum(patch.rect.w * patch.rect.h for patch in patches)))
    pictures = [patch.unpack() for patch in SubProgress(progress, 0, 2).through(patches)]
    palette, clear = _shared_palette(screen, patches, pictures)
    frames = _composed(screen, SubProgress(progress, 1, 2).through(patches), pictures, clear)
    if len(patches) > 1:
        return AnimatedPicture(gif.size, len(patches), frames, gif.repeat, palette, clear, space)
    pixels, _ = next(frames)
    return StillPicture(pixels, palette and covering(palette, pixels), space)


def delays(data: bytes) -> list[Fraction]:
    return [Fraction(frame.delay, 100) for frame in parse(data).frames]


def encode_still(pixels: Pixels, palette: Palette | None) -> bytes:
    """With no palette, it gets one of its commonest colours, after an entry for clear."""
    if palette is None:
        words = np.where(pixels[..., 3] < 128, np.uint32(0), as_words(pixels) | ALPHA_BITS)
        colours, places, counts = np.unique(words, return_inverse=True, return_counts=True)
        chosen = as_rgba(colours[np.lexsort((-counts, colours != 0))[:256]])
        pixels, palette = nearest(as_rgba(colours), chosen).astype(np.uint8)[places], tuple(map(tuple, chosen.tolist()))
    clear = next((entry for entry, colour in enumerate(palette) if colour[3] == 0), None)
    rect, table = Rect(0, 0, pixels.shape[1], len(pixels)), b"".join(bytes(colour[:3]) for colour in palette)
    return encode(GifFile(rect.size, table, [GifFrame(rect, pack(pixels), transparent=clear)]))


def join_frames(frames: Sequence[EncodedFrame], repeat: int) -> bytes:
    """Each still covers the whole picture."""
    patches = [
        parse(still).frames[0]._replace(delay=min(round(delay * 100), _LONGEST_DELAY)) for _, still, delay in frames
    ]
    # Clearing only where it is needed keeps an opaque file free of a clear entry.
    disposal = THEN_CLEAR * any(patch.transparent is not None for patch in patches)
    return encode(
        GifFile(frames[0].rect.size, patches[0].table, [p._replace(disposal=disposal) for p in patches], repeat)
    )


def _shared_palette(
    screen: Rect, patches: Sequence[GifFrame], pictures: list[Pixels]
) -> tuple[Palette | None, int | None]:
    """The palette and its clear index, if one palette can show every frame."""
    first = patches[0]
    if any(patch.table != first.table for patch in patches):
        return None, None
    palette = list(opaque_palette(first.table))
    drawn: set[int] = set()
    for patch, picture in zip(patches, pictures, strict=True):
        drawn |= set(np.flatnonzero(Image.fromarray(picture).histogram()).tolist()) - {patch.transparent}
    named = [patch.transparent for patch in patches if patch.transparent is not None]
    clear = next((index for index in (*named, *range(len(palette), 256), *range(256)) if index not in drawn), None)
    covered = first.rect == screen and first.transparent is None and first.disposal != THEN_RESTORE
    if covered and not any(patch.disposal == THEN_CLEAR for patch in patches[:-1]):
        return (tuple(palette), 0) if palette else (None, None)
    if clear is None:
        return None, None
    palette += [(0, 0, 0, 255)] * (clear + 1 - len(palette))
    palette[clear] = (*palette[clear][:3], 0)
    return tuple(palette), clear


def _composed(
    screen: Rect, patches: Iterable[GifFrame], pictures: list[Pixels], clear: int | None
) -> Iterator[tuple[Pixels, Fraction]]:
    """The screen after each patch: as indices if `clear` is one, else as RGBA."""
    canvas: NDArray[Any] = np.full((screen.h, screen.w), clear or 0, np.uint32 if clear is None else np.uint8)
    for patch, picture in zip(patches, pictures, strict=True):
        part = patch.rect.intersection(screen)
        area, indices = canvas[part.slices], picture[: part.h, : part.w]
        before = area.copy() if patch.disposal == THEN_RESTORE else clear or 0
        values: Pixels | Words = indices
        if clear is None:
            table = np.full((256, 4), (0, 0, 0, 255), np.uint8)
            table[: len(patch.table) // 3, :3] = np.frombuffer(patch.table, np.uint8).reshape(-1, 3)
            values = as_words(table)[indices]
        np.copyto(area, values, where=patch.transparent is None or indices != patch.transparent)
        yield as_rgba(canvas) if clear is None else canvas, Fraction(patch.delay, 100)
        if patch.disposal in (THEN_CLEAR, THEN_RESTORE):
            area[:] = before
