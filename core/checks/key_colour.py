"""What sort of key a sheet has."""

from core.model.document import Document
from core.model.transparency import Key

_GARISH_SPREAD = 192


def has_garish_key(document: Document) -> bool:
    """Like magenta, chosen because nothing is drawn in it; unlike black, white or a sky's blue."""
    key, table = document.transparency, document.sheet.palette_table
    assert isinstance(key, Key)
    colours = [[(a + b) // 2 for a, b in zip(*ends, strict=True)] for ends in key.ranges]
    if key.index is not None and table is not None:
        colours.append(table[key.index, :3].tolist())
    return all(max(colour) - min(colour) >= _GARISH_SPREAD for colour in colours)
