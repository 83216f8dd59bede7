"""The document, as immutable values, and its history."""
