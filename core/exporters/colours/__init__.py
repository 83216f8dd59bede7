"""Palettes and key colours, for files that have no full alpha."""
