"""Aseprite's files as plain records and back, by Aseprite's own ase-file-specs.md. No field is dropped."""
