"""The main window's frame: docks, document tabs, notices, the History panel and keyboard focus."""
