"""How long browsers show a frame of a GIF, an APNG or a WebP."""

from fractions import Fraction

_SHORTEST, _INSTEAD = Fraction(11, 1000), Fraction(1, 10)


def as_played(delay: Fraction) -> Fraction:
    """Chromium, Firefox and Safari all play 10 whole milliseconds or fewer as 100, and files are made to suit them."""
    return delay if delay >= _SHORTEST else _INSTEAD
