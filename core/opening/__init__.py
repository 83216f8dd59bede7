"""From files to a document that is ready to play."""
