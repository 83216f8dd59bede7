"""BMP, and DIB, which is a BMP with no file header."""
