"""Finds a sheet's key colour, and the pixels that the key gets wrong."""
