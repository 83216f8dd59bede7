"""The Sources panel: the files that a document came from, their state, and how each is keyed and cut."""
