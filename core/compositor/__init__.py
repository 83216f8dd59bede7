"""All drawing: `render_plan` says which layers show, `cutout` flattens and keys them, and `draw` blits the result."""
