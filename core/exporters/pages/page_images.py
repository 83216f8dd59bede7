"""The pages of a sheet or an atlas as image files: with alpha, on a key colour or indexed, and with their masks."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from core.base.parallel import in_parallel
from core.base.progress import Progress, SubProgress
from core.codecs.images import image_file
from core.compositor.blit_modes import ground_of
from core.compositor.cutout import SOLID_ALPHA
from core.exporters.colours.indexed import PALETTE_SIZE, Indexed, TooManyColours, colours_among, indexed
from core.exporters.colours.key_colour import key_colour, own_clear_index, own_key_colours
from core.exporters.frames.bitmap import Bitmap, mask_image
from core.exporters.job.file_names import mask_path, page_paths
from core.exporters.job.options import depths_to_try, format_of, is_compact, page_format, prepares_sprite
from core.exporters.output import Output
from core.imaging.pixels import COLOUR_BITS, Bits, Rgb, as_rgba, as_words, hex_colour, word_of
from core.importers.registry import Holds
from core.model.document import Document
from core.model.export_job import Depth, ExportJob
from core.model.transparency import Key

Encoder = Callable[..., bytes]  # takes `progress`


def page_images(document: Document, job: ExportJob, pages: Sequence[Bitmap], progress: Progress) -> Output:
    writer, paths = _PageWriter(document, job, pages), page_paths(job, len(pages))
    encoders = dict(zip(paths, writer.encoders(), strict=True))
    for path, page in zip(paths, pages, strict=True):
        if page.cover is not None:
            encoders[mask_path(path)] = partial(image_file, page_format(job).image_type, mask_image(page.cover, job))
    parts = [(encode, SubProgress(progress, n, len(encoders))) for n, encode in enumerate(encoders.values())]
    contents = in_parallel(lambda part: part[0](progress=part[1]), parts)
    return Output(dict(zip(progress.through(encoders), contents, strict=True)), tuple(writer.notes))


class _PageWriter:
    def __init__(self, document: Document, job: ExportJob, pages: Sequence[Bitmap]) -> None:
        self._document, self._job, self._pages = document, job, pages
        self._ground = ground_of(job.convention) if prepares_sprite(job) else None
        self._has_alpha = Holds.SOFT_ALPHA in page_format(job).holds
        quick = format_of(job).repacked
        self._file = partial(image_file, page_format(job).image_type, space=document.colour_space, quick=quick)
        self.notes: list[str] = []

    def encoders(self) -> list[Encoder]:
        ways = {Depth.RGBA: self._with_alpha, Depth.RGB: self._on_a_colour, Depth.INDEXED: self._indexed}
        first, *fallback = depths_to_try(self._document, self._job)
        try:
            return ways[first]()
        except TooManyColours:
            if not fallback:
                raise
            self.notes[:] = ["Its colours and a clear one do not fit in a palette, so it is not indexed."]
            return ways[fallback[0]]()

    def _with_alpha(self) -> list[Encoder]:
        pictures = [page.colours for page in self._pages]
        if self._ground is not None:  # hidden, but there for a game that drops the alpha and uses the mask
            shown = self._drawn(soft=True)
            pictures = [
                as_rgba(np.where(drawn, as_words(colours), word_of(self._ground)))
                for colours, drawn in zip(pictures, shown, strict=True)
            ]
        return [partial(self._file, colours, compact=is_compact(self._job)) for colours in pictures]

    def _on_a_colour(self) -> list[Encoder]:
        drawn = self._drawn(soft=False)
        ground = word_of(self._ground or self._key(drawn))
        return [
            partial(self._file, as_rgba(np.where(shown, as_words(page.colours), ground))[..., :3])
            for page, shown in zip(self._pages, drawn, strict=True)
        ]

    def _indexed(self) -> list[Encoder]:
        drawn = self._drawn(soft=self._has_alpha)
        result = indexed(self._document, self._pages, drawn)
        pictures = result.pictures
        if not result.own or not all(shown.all() for shown in drawn):
            clear = np.uint8(self._clear_entry(result, drawn))
            pictures = [np.where(shown, each, clear) for each, shown in zip(pictures, drawn, strict=True)]
        return [partial(self._file, each, result.palette) for each in pictures]

    def _clear_entry(self, result: Indexed, drawn: Sequence[Bits]) -> int:
        """Finds or adds the palette entry for clear pixels, and sets its colour."""
        palette, rule = result.palette, self._document.transparency
        own = own_clear_index(self._document, palette, result.used) if result.own else None
        index = own if own is not None else self._spare_entry(result)
        colour = palette[index][:3]
        # A game that goes by colour, not by index, would lose the art that looks like this entry.
        clashes = not self._has_alpha and any(palette[other][:3] == colour for other in result.used)
        keyed_by_index = isinstance(rule, Key) and rule.index == index
        if self._ground is not None:
            colour = self._ground
        elif own is None or self._job.key_colour or (clashes and not keyed_by_index):
            colour = self._key(drawn)
        if own is None and result.own:
            self.notes.append(f"The palette had no entry that is only ever clear, so {index} was made one.")
        palette[index] = (*colour, 0)
        return index

    def _spare_entry(self, result: Indexed) -> int:
        if not result.own:
            return 0
        if len(result.palette) < PALETTE_SIZE:
            result.palette.append((0, 0, 0, 0))
        if len(result.used) == PALETTE_SIZE:
            raise TooManyColours(PALETTE_SIZE)
        return max(set(range(len(result.palette))) - result.used)

    def _drawn(self, soft: bool) -> list[Bits]:
        """For each page, the pixels that keep their colour."""
        alphas = [page.colours[..., 3] for page in self._pages]
        if soft:
            return [page.ink if self._ground else alpha > 0 for page, alpha in zip(self._pages, alphas, strict=True)]
        if not self._job.soft and any(((alpha > 0) & (alpha < 255)).any() for alpha in alphas):
            self.notes.append("These pixels have no alpha, so soft ones became solid or clear.")
        if self._ground is not None:
            return [page.cover > 0 for page in self._pages if page.cover is not None]
        return [alpha >= (1 if self._job.soft else SOLID_ALPHA) for alpha in alphas]

    def _key(self, drawn: Sequence[Bits]) -> Rgb:
        pairs = zip(self._pages, drawn, strict=True)
        used = colours_among(as_words(page.colours)[shown] & COLOUR_BITS for page, shown in pairs)
        key, own = key_colour(self._document, self._job, used), own_key_colours(self._document)
        if not self._job.key_colour and key not in own and not all(shown.all() for shown in drawn):
            why = f", because the art uses {hex_colour(own[0])}" if own else ""
            self.notes.append(f"The key colour is {hex_colour(key)}{why}.")
        return key
