"""The export dialog with its form and preview, and `exporter`, which runs exports for the window."""
