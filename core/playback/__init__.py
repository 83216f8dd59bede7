"""Plays animations in the preview: the clock, the play head, the camera, onion skin and the scene that draws them."""
