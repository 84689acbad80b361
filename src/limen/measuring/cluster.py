"""Runs batches of trials on the workers of a Dask distributed cluster."""

import logging
import pickle
import warnings
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any

from limen.errors import LimenError, excerpt
from limen.measuring.experiment import Experiment
from limen.measuring.rates import Tally

CONNECT_SECONDS = 5
_BATCHES_PER_THREAD = 4  # in flight, so that no worker waits for the next


@contextmanager
def connected(client: Any) -> Iterator[Any]:
    """A client as it is, or one that is connected to a scheduler's address for the time being."""
    try:
        from distributed import Client
        from distributed.comm import resolve_address
    except ImportError:
        raise LimenError("running on a cluster needs Dask distributed: pip install 'limen[dask]'") from None
    if isinstance(client, Client):
        yield client
        return
    if not isinstance(client, str) or not client:
        raise LimenError(f"a cluster is given as a distributed.Client or a scheduler's address, not {client!r}")
    try:
        resolve_address(client)  # a client that is given a bad address hangs when it closes
        own = Client(client, timeout=CONNECT_SECONDS, set_as_default=False)
    except OSError:
        raise LimenError(f"no Dask scheduler answers at {excerpt(client)}") from None
    except (ValueError, TypeError, RuntimeError, AssertionError):
        raise LimenError(f"a scheduler's address is written as tcp://HOST:PORT, not {excerpt(client)}") from None
    try:
        yield own
    finally:
        own.close()


def count_on_cluster(client: Any, experiment: Experiment, batches: Iterable[range]) -> Generator[Tally, None, None]:
    """The tally of each batch, in order. Dask repeats the batches of a worker that is lost."""
    running: deque[Any] = deque()
    with _cluster_errors():
        with warnings.catch_warnings():
            # Scattered data would be lost with its worker. As a task, the tape can be sent again.
            warnings.filterwarnings("ignore", "Sending large graph")
            shared = client.submit(pickle.loads, pickle.dumps(experiment), pure=False)
        if not (threads := _thread_count(client)):
            logging.getLogger("limen").warning("The Dask scheduler has no workers yet. Waiting for one.")
        try:
            for batch in batches:
                running.append(client.submit(_count, shared, batch.start, batch.stop, pure=False))
                while len(running) > _BATCHES_PER_THREAD * threads:
                    yield Tally(*running.popleft().result())
                    threads = _thread_count(client)  # workers come and go
            while running:
                yield Tally(*running.popleft().result())
        finally:
            for future in (*running, shared):
                future.release()


def _count(experiment: Experiment, start: int, stop: int) -> Tally:
    return experiment.count(range(start, stop))


def _thread_count(client: Any) -> int:
    return int(sum(client.nthreads().values()))


@contextmanager
def _cluster_errors() -> Iterator[None]:
    from distributed import KilledWorker

    try:
        yield
    except ImportError as error:
        raise LimenError(f"the scheduler and every worker need the same Limen installed: {error}") from None
    except KilledWorker:
        raise LimenError("one batch of trials killed several workers; they may need more memory") from None
    except (CancelledError, OSError):
        raise LimenError("the connection to the Dask scheduler was lost") from None
