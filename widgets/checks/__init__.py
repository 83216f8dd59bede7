"""The Checks panel, and the overlay that shows its findings on the sheet."""
