"""Many files as one document: which of them count, how each is keyed and cut, and how they share a sheet."""
