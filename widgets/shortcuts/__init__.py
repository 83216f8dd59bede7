"""The command palette and the shortcut editor."""
