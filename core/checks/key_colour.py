"""What sort of key a sheet has."""

from core.model.document import Document
from core.model.transparency import Key

_VIVID_SPREAD = 192


def has_vivid_key(document: Document) -> bool:
    """Whether every key colour is saturated, like magenta, and so unlikely to be used in the art."""
    key, table = document.transparency, document.sheet.palette_table
    assert isinstance(key, Key)
    colours = [[(a + b) // 2 for a, b in zip(*ends, strict=True)] for ends in key.ranges]
    if key.index is not None and table is not None:
        colours.append(table[key.index, :3].tolist())
    return all(max(colour) - min(colour) >= _VIVID_SPREAD for colour in colours)
