"""The sheet viewer: zooming, panning, the tool box, the base class of tools, and the status bar."""
