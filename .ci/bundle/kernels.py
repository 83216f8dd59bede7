"""Compiles the kernels that a start would wait for, once for each class of processor. None of them is run here."""

import os
import platform
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from contents import kernel_modules

from core.base.shipped_kernels import numba_settings, targets


def compile_all(folder: Path) -> None:
    for target in targets(platform.machine()):
        with TemporaryDirectory() as cache:  # numba reads its target once, so each needs a process
            environment = os.environ | numba_settings(target) | {"NUMBA_CACHE_DIR": cache}
            subprocess.run([sys.executable, __file__, folder], env=environment, check=True)


def _compile_for_this_target(folder: Path) -> None:
    from numba.extending import is_jitted

    from core.base.kernel_cache import ship

    for module in map(import_module, kernel_modules()):
        for kernel in filter(is_jitted, vars(module).values()):
            if kernel.signatures:  # the others learn their types at their first call
                ship(kernel, folder)


if __name__ == "__main__":
    _compile_for_this_target(Path(sys.argv[1]))
