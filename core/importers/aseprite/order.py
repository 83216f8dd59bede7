"""The order in which Aseprite draws a frame's layers."""

from collections.abc import Iterator

from core.importers.aseprite.parse import Sprite


class DrawOrder:
    """Of those of `layers` that have a cel in the frame."""

    def __init__(self, sprite: Sprite, frame: int, layers: set[int]) -> None:
        self._sprite, self._cels = sprite, sprite.cels[frame]
        self._members: dict[int | None, set[int]] = {}
        for number in layers & self._cels.keys():
            member = number
            for group in (*(sprite.groups_of(number) if sprite.groups_blend else ()), None):
                self._members.setdefault(group, set()).add(member)
                member = member if group is None else group

    def members(self, group: int | None = None) -> list[int]:
        """What is blended into a group, or into the frame, bottom first. Only a group that blends is a member."""
        return sorted(self._members.get(group, ()), key=self._depth)

    def layers(self, group: int | None = None) -> Iterator[int]:
        """Bottom first, with each group's layers in its place."""
        for number in self.members(group):
            yield from self.layers(number) if self._sprite.layers[number].group else (number,)

    def _depth(self, number: int) -> tuple[bool, int, int]:
        """A z-index counts every row of the layer list; but where groups blend, only the rows beside its layer."""
        layer, z_index = self._sprite.layers[number], self._cels[number].z_index if number in self._cels else 0
        return not layer.background, (layer.place if self._sprite.groups_blend else number) + z_index, z_index
