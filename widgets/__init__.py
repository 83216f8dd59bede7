"""The Qt widgets: `common`, `session` and `shell`, then a package for each part of the window."""
