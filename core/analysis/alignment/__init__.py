"""Finds the pivots that keep a figure steady from frame to frame."""
