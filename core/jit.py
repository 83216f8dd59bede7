"""Compiles pixel kernels. Importing this loads numba, which the window must never wait for."""

import os
from collections.abc import Callable
from typing import Any, TypeVar, cast

from platformdirs import user_cache_path

os.environ.setdefault("NUMBA_CACHE_DIR", str(user_cache_path("spriteloom", appauthor=False) / "kernels"))

import numba
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """A serial function that releases the GIL. Keep its helpers in its own file: the cache watches only that."""
    try:
        return cast(Function, numba.njit(function, nogil=True, cache=True))
    except RuntimeError:  # no cache folder can be written
        return cast(Function, numba.njit(function, nogil=True))


def helper(function: Function) -> Function:
    """Callable only from kernels, which makes it quicker to compile."""
    return cast(Function, register_jitable(function))
