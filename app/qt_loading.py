"""Loads Qt without the import hook that PySide installs. Nothing else touches `builtins.__import__`."""

import builtins
from importlib import import_module


def load_qt() -> None:
    """The hook serves `from __feature__ import`, which we do not use. It slows later imports and has no switch."""
    plain_import = builtins.__import__
    import_module("PySide6.QtWidgets")
    builtins.__import__ = plain_import
