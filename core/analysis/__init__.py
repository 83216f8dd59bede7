"""Works out facts from pixels: the undamaged art, its key, frames, pivots and polygons, and where parts move."""
