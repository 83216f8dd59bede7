"""The link between a document and its source: reloading it, and writing the sheet back."""
