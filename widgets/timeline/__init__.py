"""The timeline dock: the list of animations, the track of steps, and the playback controls."""
