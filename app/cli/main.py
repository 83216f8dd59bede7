"""The `spriteloom` command. Only the editor loads Qt."""

import argparse
import atexit
import gc
import os
import re
import sys
from collections.abc import Sequence
from importlib import import_module
from types import ModuleType
from typing import Any, NoReturn

from app.cli.console import expand_wildcards, is_closed_pipe, prepare_streams
from core.base.errors import UserError

# Each is a module of this package with `add_arguments(parser)` and `run(arguments) -> exit code`.
COMMANDS = {
    "info": "describe a file's size, key, frames and animations",
    "render": "draw one frame as a game would",
    "mask": "write a sheet's mask, and the sprite that goes with it",
    "export": "write animations, sheets, atlases, frames or a project",
    "build": "run a build file's exports that are out of date",
    "check": "look for what would look wrong in a game",
}


class _StoreOnce(argparse.Action):
    """Refuses a second, different value, which argparse would let cancel the first."""

    given = False

    def __call__(
        self, parser: argparse.ArgumentParser, arguments: argparse.Namespace, value: object, flag: str | None = None
    ) -> None:
        if flag and self.given and getattr(arguments, self.dest) != value:
            parser.error(f"{flag} is given twice, and takes only one value")
        self.given = True
        setattr(arguments, self.dest, value)


class Parser(argparse.ArgumentParser):
    def __init__(self, prog: str, **options: Any) -> None:
        super().__init__(prog, **options)
        self.register("action", None, _StoreOnce)

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version  # slow to import

        print(f"spriteloom {version('spriteloom')}")
        parser.exit()


def main(argv: Sequence[str] | None = None) -> int:
    """A command reports a wrong call by raising `argparse.ArgumentTypeError`, and a failure by a `UserError`."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # nothing here needs them, and they are slow to start
    prepare_streams()
    words = list(sys.argv[1:] if argv is None else argv)
    if words and words[0] in COMMANDS:
        name = words.pop(0)
        parser = Parser(f"spriteloom {name}", description=COMMANDS[name].capitalize() + ".")
    else:
        name = "edit"
        parser = Parser(
            "spriteloom",
            description="Open sprite sheets in the editor; with no file, a sample.",
            epilog="commands that need no window:\n" + "".join(f"  {n:8}{text}\n" for n, text in COMMANDS.items()),
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    module = f"{__package__}.{name}"
    command = _import_for_one_run(module) if argv is None and name in COMMANDS else import_module(module)
    command.add_arguments(parser)
    try:
        arguments = parser.parse_intermixed_args(_with_negatives_as_values(words))
        if "files" in arguments:
            arguments.files = expand_wildcards(arguments.files)
        code = int(command.run(arguments))
        sys.stdout.flush()
        return code
    except argparse.ArgumentTypeError as error:
        parser.error(str(error))
    except UserError as error:
        print(f"spriteloom: {error}", file=sys.stderr)
        return 1
    except OSError as error:
        if not is_closed_pipe(error):
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except KeyboardInterrupt:
        return 130


def _import_for_one_run(module: str) -> ModuleType:
    """Keeps the garbage collector off the modules, as they load and at exit. That is a sixth of a short command."""
    gc.disable()
    try:
        return import_module(module)
    finally:
        gc.freeze()
        gc.enable()
        atexit.register(gc.freeze)


def _with_negatives_as_values(words: Sequence[str]) -> list[str]:
    """Before Python 3.14, argparse takes a word such as -5,-3 for an option, unless it is written --at=-5,-3."""
    spelt: list[str] = []
    for word in words:
        if not re.match(r"-\d", word):
            spelt.append(word)
        elif spelt and re.fullmatch(r"--?[a-z][-a-z]*", spelt[-1]):
            spelt[-1] += f"={word}"
        else:
            spelt.append(f"./{word}")  # a file's name
    return spelt
