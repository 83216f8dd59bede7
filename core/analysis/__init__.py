"""Works out facts from pixels: the key colour, where the frames are, their pivots, and where a part has moved."""
