"""The Frame panel, the pivot and box tools, and their overlays on the sheet and the preview."""
