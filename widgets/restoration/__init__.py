"""Restoring a damaged picture: the offer on opening, and the dialog."""
