"""Remembers which cels have art, so that pixels are looked at again only where they have changed."""

from core.commands.pixels import has_ink
from core.model.document import Document
from core.model.frame_index import index_of
from core.model.plane import Plane
from core.model.transparency import Mask


class ArtCache:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._known: dict[int, dict[int, bool]] = {}  # by layer id, and then by frame id

    def known(self, layer: int, frame: int) -> bool | None:
        """Whether the cel has art inside its frame; None if that has not been looked up."""
        return self._known.get(self._document.sheet.layers[layer].id, {}).get(frame)

    def look_up(self, layer: int, frame: int) -> bool:
        document = self._document
        art = has_ink(document, layer, document.frames[frame].rect)
        self._known.setdefault(document.sheet.layers[layer].id, {})[frame] = art
        return art

    def follow(self, document: Document) -> None:
        """Forgets whatever may be different in this document."""
        before, self._document = self._document, document
        old, new = before.transparency, document.transparency
        if before.frames is not document.frames or before.sheet.palette != document.sheet.palette:
            self._known.clear()
        elif isinstance(old, Mask) and isinstance(new, Mask):
            self._forget(list(self._known), old.plane, new.plane)
        elif old != new:
            self._known.clear()
        planes = {layer.id: layer.plane for layer in before.sheet.layers if layer.id in self._known}
        self._known = {layer.id: self._known[layer.id] for layer in document.sheet.layers if layer.id in planes}
        for layer in document.sheet.layers:
            if layer.id in planes:
                self._forget([layer.id], planes[layer.id], layer.plane)

    def _forget(self, layers: list[int], old: Plane, new: Plane) -> None:
        for area in () if old is new else new.differences(old):
            for frame in index_of(self._document.frames).touching(area):
                for layer in layers:
                    self._known[layer].pop(frame.id, None)
