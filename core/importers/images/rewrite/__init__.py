"""What rewriting a picture file carries over from the old one, a module a format."""
