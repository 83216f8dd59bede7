"""The frames to export: their order, their names and their pixels."""
