"""The animation preview: the game loop's thread, the canvas, and the blit controls."""
