"""The link to each file of a pack. Each goes through the same merge as a lone source, and touches only its frames."""
