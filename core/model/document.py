"""Everything that a project holds, as one immutable value."""

from collections.abc import Iterator

from msgspec import field

from core.base.geometry import Rect
from core.base.value import Model
from core.imaging.colour_space import ColourSpace
from core.imaging.pixels import Rgba
from core.model.animation import Animation, Frame
from core.model.carried import Carried
from core.model.export_job import ExportJob
from core.model.grid import Grid
from core.model.pack import Pack
from core.model.plane import Plane
from core.model.sheet import Sheet
from core.model.source import Source
from core.model.stage import Stage
from core.model.transparency import Mask, OwnAlpha, Transparency
from core.model.variant import Variant


class Document(Model, frozen=True):
    sheet: Sheet
    transparency: Transparency = OwnAlpha()
    # By id, in the order in which they are numbered. Replaced, never changed.
    frames: dict[int, Frame] = field(default_factory=dict)
    animations: tuple[Animation, ...] = ()
    grid: Grid | None = None  # the grid that made the frames, if one did
    stage: Stage = Stage()
    source: Source | None = None  # the one file that the sheet was opened from, keyed and cut by the document
    jobs: tuple[ExportJob, ...] = ()
    swatches: tuple[Rgba, ...] = ()  # colours kept at hand for an RGBA sheet; no pixel depends on them
    ignored: tuple[str, ...] = ()  # findings of the checks that the artist has accepted, by `Finding.key`
    colour_space: ColourSpace = ColourSpace()
    carried: Carried | None = None
    variants: tuple[Variant, ...] = ()
    pack: Pack = Pack()  # files that each gave some frames, by a recipe of their own

    @property
    def sources(self) -> tuple[Source, ...]:
        return (self.source, *self.pack.sources) if self.source else self.pack.sources

    @property
    def next_frame_id(self) -> int:
        """Never that of a source's frame that was deleted here, or a reload would take the new frame for it."""
        taken = self.frames, *(each.frames for each in self.sources), self.carried.frames if self.carried else ()
        return max(max(ids, default=-1) for ids in taken) + 1

    @property
    def next_layer_id(self) -> int:
        """Never that of a deleted layer that a file or a variant knows, or the new one would be taken for it."""
        known = (id for source in self.sources for id in source.layers or ())
        listed = (id for variant in self.variants for id in (*variant.shown, *variant.hidden))
        return max([*self.sheet.numbers, *listed, *known, *(self.carried.layers if self.carried else ())]) + 1

    def variant_named(self, name: str) -> Variant | None:
        return next((variant for variant in self.variants if variant.name == name), None)

    def planes(self) -> Iterator[Plane]:
        for layer in self.sheet.layers:
            yield from layer.planes()
        if isinstance(self.transparency, Mask):
            yield self.transparency.plane
        if self.stage.background.image is not None:
            yield self.stage.background.image

    def bounds_of(self, animation: Animation) -> Rect:
        """The area that an animation draws in, if the actor stands at (0, 0)."""
        return animation.bounds(self.frames)
