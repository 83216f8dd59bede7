"""Finding and choosing colours: keys, inks and fringes."""
