"""Aseprite's files as plain records and back, by its specification (docs/ase-file-specs.md). No field is dropped."""
