"""Holds back Python's search for cyclic garbage."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def without_collection() -> Iterator[None]:
    """For work that makes millions of objects and no cycles, whose time the search would only double."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@contextmanager
def rare_collection() -> Iterator[None]:
    """For a whole process. Searching what its imports make, again and again and then at exit, takes half a second."""
    usual = gc.get_threshold()
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
