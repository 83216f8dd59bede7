"""The swatches that are selected together: a ramp to shade along, or the colours to adjust."""

from dataclasses import dataclass

from core.commands.inks import Ink
from core.imaging.pixels import Rgba
from core.model.document import Document


@dataclass
class SwatchRun:
    """Either places in the palette, which follow its edits, or colours from the list of those in use."""

    places: tuple[int, ...] = ()
    colours: tuple[Rgba, ...] = ()

    def inks(self, document: Document) -> tuple[Ink, ...]:
        palette = document.sheet.palette
        listed = palette or document.swatches
        placed = (Ink(listed[place], place if palette else None) for place in self.places if place < len(listed))
        return (*placed, *map(Ink, self.colours))
