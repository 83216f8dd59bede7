"""Other editors' layered files. Each reader makes a tree of `records`, and `builder` makes the document of it."""
