"""Every change to a document, each a function from one document to the next."""
