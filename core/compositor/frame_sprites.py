"""A document's frames as prepared sprites, made on demand and remade only when their pixels change."""

from collections import defaultdict

from core.base.geometry import Rect
from core.compositor.bank import SpriteBank
from core.compositor.blit_modes import Sprite, prepare
from core.compositor.cutout import Cutout
from core.compositor.cutout_cache import CutoutCache
from core.compositor.variants import in_variant
from core.imaging.pixels import enlarged
from core.model.blit import Blit
from core.model.change import change_between
from core.model.document import Document

_MAX_BYTES = 32 * 2**20


class FrameSprites:
    """For one thread. Call `follow` before each picture; numbers stay valid until the next call."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.bank = SpriteBank()
        self._cutouts: defaultdict[str, CutoutCache] = defaultdict(CutoutCache)  # by variant
        self._variants: dict[str, Document] = {}
        self._numbers: dict[tuple[Rect, Blit, bool, bool, int, str], int] = {}
        self._bytes_allowed = _MAX_BYTES
        self._restarted = False

    def follow(self, document: Document) -> bool:
        """True if any number given out before is no longer valid."""
        known = len(self._numbers)
        if self._restarted:  # what one picture needs must always fit
            self._bytes_allowed = max(_MAX_BYTES, 2 * self.bank.nbytes)
        self._restarted = self.bank.nbytes > self._bytes_allowed
        if self._restarted:
            self.bank, self._numbers = SpriteBank(), {}
        if document is not self.document and (change := change_between(self.document, document)).regions:
            self._numbers = {key: number for key, number in self._numbers.items() if not change.touches(key[0])}
        if document.variants is not self.document.variants:
            self._numbers = {key: number for key, number in self._numbers.items() if not key[-1]}
            self._cutouts.clear()
        if document is not self.document:
            self.document, self._variants = document, {}
        return len(self._numbers) < known

    def number(
        self, rect: Rect, blit: Blit, flip_x: bool = False, flip_y: bool = False, scale: int = 1, variant: str = ""
    ) -> int:
        key = rect, blit, flip_x, flip_y, scale, variant
        if key not in self._numbers:
            sprite = prepare(self._cut_out(rect, 1, variant).flipped(flip_x, flip_y), blit)
            if scale > 1:
                sprite = Sprite(enlarged(sprite.pixels, scale), sprite.mix)
            self._numbers[key] = self.bank.add(sprite)
        return self._numbers[key]

    def _cut_out(self, rect: Rect, step: int, variant: str = "") -> Cutout:
        if variant not in self._variants:
            self._variants[variant] = in_variant(self.document, self.document.variant_named(variant))
        return self._cutouts[variant].cut_out(self._variants[variant], rect, step)
