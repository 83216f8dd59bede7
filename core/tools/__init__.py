"""What the viewer's tools make of presses and drags: strokes, fills, selections, frames, pivots and boxes."""
