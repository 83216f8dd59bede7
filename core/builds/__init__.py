"""Build files: reading one, finding which of its outputs are stale, and storing those.

A build that has nothing to do must start fast, so only `storing` and `saved_exports` may import numpy.
"""
