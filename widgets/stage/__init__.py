"""The Stage panel, and the mouse, keyboard and overlays of the stage."""
