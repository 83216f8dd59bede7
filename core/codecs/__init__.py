"""Bytes to arrays and plain records, and back: a module for each file format. No codec knows of documents."""
