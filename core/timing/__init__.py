"""Exact time: durations, ticks, and which step or frame shows when."""
