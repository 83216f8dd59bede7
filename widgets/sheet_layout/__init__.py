"""The dialogs that create, scale, extend or rearrange a sheet."""
