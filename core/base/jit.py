"""Compiles pixel kernels. Importing this loads numba, which the window must never wait for."""

import os
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from threading import Thread
from typing import Any, TypeVar, cast

from platformdirs import user_cache_path

from core.base.shipped_kernels import use_shipped_target

os.environ.setdefault("NUMBA_CACHE_DIR", str(user_cache_path("spriteloom", appauthor=False) / "kernels"))
use_shipped_target()

import numba  # noqa: E402
from numba.extending import register_jitable  # noqa: E402

Function = TypeVar("Function", bound=Callable[..., Any])

# numba imports this at a kernel's first call. Begun now, it runs while LLVM, which releases the GIL, loads the kernels.
Thread(target=import_module, args=["numpy.ma"]).start()


def kernel(function: Function) -> Function:
    """A serial function that releases the GIL. Keep its helpers in its own file: the cache watches only that."""
    dispatcher = numba.njit(function, nogil=True, no_cfunc_wrapper=True)
    with suppress(RuntimeError):  # no cache folder can be written
        try:
            from core.base.kernel_cache import KernelCache

            dispatcher._cache = KernelCache(function)
        except (ImportError, AttributeError, TypeError):  # numba's private names have changed
            dispatcher.enable_caching()
    return cast(Function, dispatcher)


def kernel_for(*arguments: Any) -> Callable[[Function], Function]:
    """A kernel that is compiled or loaded at once, for these numba types alone, so that no call to it ever waits."""

    def compiled(function: Function) -> Function:
        dispatcher: Any = kernel(function)
        dispatcher.compile(arguments)
        dispatcher.disable_compile()
        return cast(Function, dispatcher)

    return compiled


def helper(function: Function) -> Function:
    """Callable only from kernels, which makes it quicker to compile."""
    return cast(Function, register_jitable(no_cfunc_wrapper=True)(function))
