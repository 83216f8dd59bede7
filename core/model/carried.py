"""What a layered file holds that the model has no place for. It is kept so that it can be written back."""

from collections.abc import Mapping

from msgspec import field

from core.base.value import Model


class Carried(Model, frozen=True):
    """No edit changes it. The format's writer compares it with the document, and keeps what still applies."""

    format: str  # the name of its row in the registry
    content: bytes  # the file, less the pixels that the sheet holds exactly
    layers: dict[int, int] = field(default_factory=dict)  # each layer's number in `content`, by its id here
    frames: dict[int, int] = field(default_factory=dict)  # likewise
    untagged: str = ""  # the animation that was made of the frames that no tag holds
    indexed: bool = False  # the sheet was given a palette

    def renumbered(self, layers: Mapping[int, int], frames: Mapping[int, int]) -> "Carried":
        """For a document that has these layers and frames under other ids: the new id, by the old."""
        return self.but(
            layers={layers[id]: number for id, number in self.layers.items() if id in layers},
            frames={frames[id]: number for id, number in self.frames.items() if id in frames},
        )
