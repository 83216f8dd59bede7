"""The tools that paint, select and transform pixels, and the state that they share."""
