"""The Variants dialog: named recolourings and layer sets."""
