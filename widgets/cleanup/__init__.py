"""The dialogs that clean up art and adjust its colours, each with a preview."""
