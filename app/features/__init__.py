"""Each module here has `install(window)`, which adds its actions, tools and panels."""

from importlib import import_module
from pkgutil import iter_modules

from app.window import Window


def install_all(window: Window) -> None:
    for module in iter_modules(__path__):
        import_module(f"{__name__}.{module.name}").install(window)
