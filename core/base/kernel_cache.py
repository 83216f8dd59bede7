"""A quicker and safer cache for kernels, built on private names of numba. `jit` does without it if they are gone."""

from contextlib import suppress
from typing import Any

from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

_load, _start_runtime = FunctionCache._load_overload, rtsys.initialize  # so that a missing name fails at import


class KernelCache(FunctionCache):  # type: ignore[misc]
    """numba's cache, but a damaged or full one only costs a compilation."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        # numba's own first loads the whole compiler and scipy, which takes most of a warm start and is not needed.
        try:
            _start_runtime(context)
            return _load(self, signature, context)
        except Exception:
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, result: Any) -> None:
        with suppress(Exception):
            super().save_overload(signature, result)
