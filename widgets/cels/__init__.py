"""The grid of layers by steps that the timeline unfolds into, and what it does to cels."""
