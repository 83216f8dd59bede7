"""Documents to files. `pipeline` runs an export; each package below is one of its steps."""
