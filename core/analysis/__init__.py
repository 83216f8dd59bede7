"""Works out facts from pixels: the key colour, where the frames are, and their pivots."""
