"""The Palette panel, the colour pickers, and loading and saving palettes."""
