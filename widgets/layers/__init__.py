"""The Layers panel, and the dialogs for a layer's properties and effects."""
