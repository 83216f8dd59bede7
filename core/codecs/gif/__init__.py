"""GIF. Pillow only packs and unpacks pixels: its reader loses the palette, and its writer rounds delays down."""
