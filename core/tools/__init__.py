"""What the tools make of presses and drags: paint, selections, transforms, frames, pivots, boxes, points."""
