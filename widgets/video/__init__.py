"""Choosing the frames of a video."""
