"""`spriteloom [FILE ...]`: the editor."""

import gc
import os
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from app.cli.options import add_open_options, open_options
from app.qt_loading import load_qt
from core.base.errors import UserError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE", help="sheets, animations, atlases or projects")
    parser.add_argument("--new-window", action="store_true", help="do not pass the files to an editor that is running")
    add_open_options(parser)


def run(arguments: Namespace) -> int:
    options = open_options(arguments)
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise UserError("there is no display to open the editor on; spriteloom --help lists what works without one")
    gc.disable()  # importing makes little garbage, and looking for it is a tenth of the time to start
    try:
        load_qt()
    except ImportError as error:
        raise UserError(f"Qt cannot start, because a system library is missing: {error}") from error
    from app.startup import run_editor

    return run_editor(arguments.files, options, arguments.new_window)
