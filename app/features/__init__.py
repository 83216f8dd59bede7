"""A module for each feature. Its `install(window)` adds the feature's actions, tools and panels."""

from importlib import import_module
from pkgutil import iter_modules

from app.window import Window


def install_all(window: Window) -> None:
    for module in iter_modules(__path__):
        import_module(f"{__name__}.{module.name}").install(window)
