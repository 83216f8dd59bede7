"""Files to documents. `opening` is the way in, and `registry` lists every format. Bytes are decoded in core.codecs."""
