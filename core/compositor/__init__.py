"""All drawing: `cutout` applies the transparency rule, `modes` the blit mode, and `draw` puts sprites in a buffer."""
