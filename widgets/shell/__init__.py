"""The main window's own furniture."""
