"""Documents to files. `pipeline` runs an export; each package below does one part of it."""
