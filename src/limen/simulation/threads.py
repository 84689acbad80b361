"""Shares a range of blocks among threads."""

import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import cache
from typing import TypeVar

import numba

from limen.errors import require_integer

Result = TypeVar("Result")

MAX_THREADS = 1024
# In cells run. A chunk is worth waking a thread for, yet short enough for progress bars and Ctrl-C.
_LEAST_WORK, _MOST_WORK = 2**15, 2**20


def thread_count(threads: int | None) -> int:
    """By default, every core that this process may use."""
    return require_integer("threads", numba.config.NUMBA_NUM_THREADS if threads is None else threads, 1, MAX_THREADS)


def in_chunks(job: Callable[[range], Result], blocks: int, cells: int, threads: int) -> Iterator[Result]:
    """The result of `job` on each chunk of `range(blocks)`, in order. A block takes `cells` cells."""
    cells = max(cells, 16)
    size = max(min(-(-blocks // threads), _MOST_WORK // cells), _LEAST_WORK // cells, 1)
    chunks = (range(start, min(start + size, blocks)) for start in range(0, blocks, size))
    if threads == 1 or blocks <= size:
        yield from map(job, chunks)
        return
    running: deque[Future[Result]] = deque()
    try:
        for chunk in chunks:
            running.append(_pool(threads, os.getpid()).submit(job, chunk))
            if len(running) > 4 * threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        wait([future for future in running if not future.cancel()])


@cache
def _pool(threads: int, process: int) -> ThreadPoolExecutor:
    """One for each process, because threads do not survive a fork."""
    return ThreadPoolExecutor(threads, "limen")
