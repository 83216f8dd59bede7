"""The painting and pixel selection tools, and the state that they share."""
