"""Chooses the form, the filter and the effort that store a picture's pixels smallest, by trials on a sample of rows."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import deflate
import numpy as np

from core.base.parallel import in_parallel
from core.base.progress import Progress
from core.codecs.png.chunks import GREY, GREY_ALPHA, INDEXED, RGB, RGBA, PngHeader
from core.codecs.png.compression import DeflatedBand, smallest_band, zlib_stream
from core.codecs.png.filters import Filter, filtered
from core.imaging.pixels import Pixels

CHANNELS = {GREY: 1, INDEXED: 1, GREY_ALPHA: 2, RGB: 3, RGBA: 4}
# libdeflate's levels. From 10 it searches for the best parse, which saves a tenth and takes ten times as long.
_TRIAL_LEVEL, _QUICK_LEVEL, _THOROUGH_LEVEL, _DEEPEST_LEVEL = 4, 6, 10, 11
_MASK_LEVEL = 3  # half the time of the quick level, for a twentieth more
_MOST_THOROUGH_BYTES = 2**26  # of rows, which go at 5 to 10 MB a second on each core
_REPETITIVE = 5  # rows that shrink by more than this have the long matches that the deepest level finds
_CLOSE, _MOST_FINALISTS = 1.12, 3  # a quick trial cannot tell apart forms whose sizes are this close
_UNFILTERED_GAIN = 0.9  # such rows have the most long matches, so a quick trial overstates their size
_FILTERS = Filter.NONE, Filter.SUB, Filter.UP, Filter.ADAPTIVE
_BAND_BYTES = 2**20
_STRIPS = 7  # of a sample: a prime, so that they do not all cross a grid at the same height
_STRIP_BYTES, _STRIP_ROWS = 2**15, 12  # at the least; deflate remembers so many bytes


class Form(NamedTuple):
    """One way to store a picture."""

    header: PngHeader
    rows: Callable[[slice], Pixels]  # their bytes, made on demand so that a large picture is never held twice
    chunks: bytes = b""  # that it needs before its pixels

    @property
    def pixel_bits(self) -> int:
        return self.header.depth * CHANNELS[self.header.kind]

    @property
    def length(self) -> int:
        """Of all its rows, in bytes."""
        return self.header.height * ((self.header.width * self.pixel_bits + 7) // 8)

    def filtered(self, filter: Filter, part: slice) -> bytes:
        above = self.rows(slice(part.start - 1, part.start))[0] if part.start and filter else None
        return filtered(self.rows(part), filter, max(1, self.pixel_bits // 8), above).tobytes()


class _Trial(NamedTuple):
    size: float  # of the whole, as the sample foretells it
    form: Form
    filter: Filter
    sample: bytes
    packed: bytes


def packed_pixels(forms: Sequence[Form], quick: bool, progress: Progress) -> tuple[Form, bytes]:
    """The form that packs smallest, and the content of its IDAT."""
    quick = quick or forms[0].length > _MOST_THOROUGH_BYTES
    if quick and len(forms) == 1 and forms[0].header.depth == 1:  # a mask, which has nothing to try
        return forms[0], _in_bands(forms[0], Filter.NONE, _MASK_LEVEL, progress)
    strips = _sample_strips(forms[0])
    share = sum(strip.stop - strip.start for strip in strips) / forms[0].header.height

    def tried(form: Form, filter: Filter, sample: bytes, level: int) -> _Trial:
        packed = bytes(deflate.zlib_compress(sample, level))
        gain = _UNFILTERED_GAIN if filter is Filter.NONE and level == _TRIAL_LEVEL and not quick else 1
        return _Trial(gain * len(packed) / share + len(form.chunks), form, filter, sample, packed)

    trials = [
        tried(form, filter, b"".join(form.filtered(filter, strip) for strip in strips), _TRIAL_LEVEL)
        for form in forms
        for filter in _filters_to_try(form, quick)
    ]
    best, *others = sorted(trials, key=lambda trial: trial.size)[:_MOST_FINALISTS]
    if quick:
        return best.form, _in_bands(best.form, best.filter, _QUICK_LEVEL, progress)
    level = _DEEPEST_LEVEL if share == 1 or len(best.sample) > _REPETITIVE * len(best.packed) else _THOROUGH_LEVEL
    if (close := [each for each in others if each.size < _CLOSE * best.size]) or share == 1:
        finalists = (tried(each.form, each.filter, each.sample, level) for each in (best, *close))
        best = min(finalists, key=lambda trial: trial.size)
    return best.form, best.packed if share == 1 else _in_bands(best.form, best.filter, level, progress)


def _filters_to_try(form: Form, quick: bool) -> Sequence[Filter]:
    if form.header.depth < 8:  # stb_image before 2.15, which libGDX has shipped, misreads such rows if filtered
        return (Filter.NONE,)
    return (Filter.NONE, Filter.UP) if quick else _FILTERS


def _sample_strips(form: Form) -> list[slice]:
    height = form.header.height
    rows = max(_STRIP_ROWS, -(-_STRIP_BYTES * height // form.length))
    if height <= 2 * _STRIPS * rows:
        return [slice(0, height)]
    tops = [(2 * number + 1) * height // (2 * _STRIPS) - rows // 2 for number in range(_STRIPS)]
    return [slice(top, top + rows) for top in tops]


def _in_bands(form: Form, filter: Filter, level: int, progress: Progress) -> bytes:
    """The bands do not depend on the number of cores, so every machine writes the same file."""
    height = form.header.height
    count = min(height, -(-form.length // _BAND_BYTES))
    edges = np.arange(count + 1) * height // count

    def band(number: int) -> DeflatedBand:
        progress.report(number, count)
        rows = form.filtered(filter, slice(*edges[number : number + 2].tolist()))
        return smallest_band(rows, level, last=number == count - 1)

    return zlib_stream(list(in_parallel(band, range(count))))
