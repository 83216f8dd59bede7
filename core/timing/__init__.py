"""Exact durations, and what shows when."""
