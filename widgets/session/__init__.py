"""The state that every view shares: documents, selection, play head, tasks and actions."""
