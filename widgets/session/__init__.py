"""The state that every view shares (documents, selection, play head, tasks, actions) and the forms that edit it."""
