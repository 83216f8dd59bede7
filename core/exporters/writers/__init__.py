"""A module for each format that can be written. Each returns an `Output`, and none touches the disk.

That of a sheet or an atlas has `describe(document, job, atlas)`, and is given the pages already laid out. Any other
has `write(document, job, progress)`.
"""
