"""A quicker and safer cache for kernels, built on private names of numba. `jit` does without it if they are gone."""

import pickle
from contextlib import suppress
from pathlib import Path
from typing import Any

from numba import config
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from numba.core.serialize import dumps

from core.base import shipped_kernels

_load, _start_runtime = FunctionCache._load_overload, rtsys.initialize  # so that a missing name fails at import


class KernelCache(FunctionCache):  # type: ignore[misc]
    """numba's cache, but a damaged or full one only costs a compilation. A bundle's own kernels come first."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        # numba's own first loads the whole compiler and scipy, which takes most of a warm start and is not needed.
        try:
            _start_runtime(context)
            return self._load_shipped(signature, context) or _load(self, signature, context)
        except Exception:
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, result: Any) -> None:
        with suppress(Exception):
            super().save_overload(signature, result)

    def _load_shipped(self, signature: Any, context: Any) -> Any:
        with suppress(Exception):  # there is none, or it is damaged
            compiled = pickle.loads(_shipped_file(shipped_kernels.FOLDER, self._py_func).read_bytes())
            return self._impl.rebuild(context, compiled[signature])


def ship(kernel: Any, folder: Path) -> None:
    """Writes what has been compiled of a kernel into a folder that a bundle will have as `shipped_kernels.FOLDER`."""
    path = _shipped_file(folder, kernel.py_func)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(dumps({types: kernel._cache._impl.reduce(result) for types, result in kernel.overloads.items()}))


def _shipped_file(folder: Path, function: Any) -> Path:
    return folder / str(config.CPU_NAME) / f"{function.__module__}.{function.__qualname__}"
