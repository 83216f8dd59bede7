"""Undoes what was done to art: enlargement, blur, compression, and flattening onto a ground."""
