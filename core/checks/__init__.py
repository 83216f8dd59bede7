"""Finds what would look wrong in a game. `report` runs the checks in `rules`; the rest is what they share."""
