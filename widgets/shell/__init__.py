"""The main window's frame: docks, layouts, document tabs, notices, the History panel and keyboard focus."""
