"""Typed Numba decorators, and the arrays that compiled code works on."""

import logging
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numpy.typing import NDArray

Words = NDArray[np.uint64]
Table = NDArray[np.int32]
Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    """An entry point: cached on disk, and run without the interpreter's lock."""
    dispatcher = numba.njit(nogil=True)(function)
    with suppress(RuntimeError):  # no folder is writable, so every process compiles for itself
        dispatcher.enable_caching()
    return cast(Function, dispatcher)


def helper(function: Function) -> Function:
    """Part of a compiled function. It cannot allocate, which spares it all counting of references."""
    options = {"_nrt": False, "forceinline": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(Function, numba.njit(**options)(function))


class _Notice(event.Listener):  # type: ignore[misc]
    """Explains the wait, once, when Numba finds no cached kernel. Left alone, `logging` prints it to standard error."""

    is_due = True

    def on_start(self, compilation: Any) -> None:
        if self.is_due and str(compilation.data["dispatcher"].py_func.__module__).startswith("limen."):
            self.is_due = False
            if folder := compilation.data["dispatcher"].stats.cache_path:
                outlook = f"Later runs load them from {folder}."
            else:
                outlook = "Set NUMBA_CACHE_DIR to a writable folder to keep them."
            logging.getLogger("limen").warning("Compiling Limen's kernels, which takes some seconds. %s", outlook)

    def on_end(self, compilation: Any) -> None:
        pass


event.register("numba:compile", _Notice())
