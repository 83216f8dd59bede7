"""The controls and the eyedropper that choose which pixels are transparent."""
