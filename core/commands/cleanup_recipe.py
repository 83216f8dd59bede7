"""Clean-ups and alignment, asked for all at once and with no window."""

from dataclasses import dataclass

from core.analysis.alignment.pivots import Alignment, aligned_pivots
from core.commands import cleanup
from core.commands.inks import Ink
from core.commands.layers import add_layer
from core.commands.palette_modes import to_rgba
from core.commands.pivots import preset_pivots, set_pivots
from core.compositor.render_plan import shown_layers
from core.imaging.pixels import Rgb
from core.model.document import Document
from core.model.transparency import Key


@dataclass(frozen=True)
class CleanupRecipe:
    """What is set is done in this order."""

    fringe_tolerance: int | None = None
    outline: Rgb | None = None
    outline_width: int = 1
    outline_corners: bool = False
    key_to_alpha: bool = False
    bleed: int = 0
    alpha_to_key: bool = False
    pivot: tuple[int, int] | None = None  # one of nine spots: a column and a row, each from 0 to 2
    pivot_on_art: bool = False
    alignment: Alignment | None = None

    def apply(self, document: Document) -> Document:
        """A step that has nothing to work on, such as a fringe where there is no key, is passed over."""
        document = self.without_fringe(document)
        if self.outline:  # on a layer of its own, as another may be locked, hidden or have linked cels
            top, ink = len(document.sheet.layers), Ink((*self.outline, 255))
            shown, with_layer = shown_layers(document.sheet), add_layer(document, top, "Outline")
            document = cleanup.outline(with_layer, top, ink, self.outline_width, self.outline_corners, around=shown)
        if self.key_to_alpha:
            document = cleanup.key_to_alpha(document)
        if self.bleed:
            document = cleanup.bleed_edges(to_rgba(document), self.bleed)
        if self.alpha_to_key:
            document = cleanup.alpha_to_key(document)
        if self.pivot:
            document = preset_pivots(document, document.frames, *self.pivot, self.pivot_on_art)
        return _aligned(document, self.alignment) if self.alignment else document

    def without_fringe(self, document: Document) -> Document:
        """The first step alone."""
        if self.fringe_tolerance is None or not isinstance(document.transparency, Key):
            return document
        return cleanup.remove_fringe(document, self.fringe_tolerance)


def _aligned(document: Document, method: Alignment) -> Document:
    """Each animation by itself. A frame that several show is aligned with the first."""
    done: set[int] = set()
    for animation in document.animations:
        ids = [step.frame for step in animation.steps if step.frame not in done]
        document = set_pivots(document, aligned_pivots(document, ids, method))
        done.update(ids)
    return document
