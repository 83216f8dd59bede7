"""Files to documents. `opening` reads one and `packs` many; `registry` lists every format. core.codecs decodes."""
