"""Lays frames out on the pages of a sheet or an atlas, and encodes the pages."""
