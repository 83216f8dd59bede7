"""The Frame panel, the pivot, box and point tools, in-betweens, and their overlays on the sheet and the preview."""
