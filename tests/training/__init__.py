"""Fits the slicer's weights: `python -m tests.training` fetches the art and rewrites core/slicing/weights.json."""
