"""Bytes to arrays and plain records and back, a module or package a format. Nothing here knows a document.

`images` decodes any picture file, and `rewriting` encodes new pixels as an existing file is encoded. A format's
module has `decode`, unless Pillow reads it, and for rewriting `metadata` and `copy_metadata`.
"""
