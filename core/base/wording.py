"""Numbers and lists, in the words of a message."""

from collections.abc import Sequence


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the rest as it is."""
    return text[:1].upper() + text[1:]


def count_text(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def list_text(names: Sequence[str], most: int = 3) -> str:
    """Such as "a, b and 5 more", in at most `most` parts."""
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def sentence(text: str) -> str:
    return capitalised(text) + ("" if text.endswith((".", "…")) else ".")
