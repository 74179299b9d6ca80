"""Runs kernels on all cores while the calling thread reports progress and hears a cancel."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from typing import Any, TypeVar

import numpy as np

from assistant.learning.kernels.kernel_arrays import Flags
from assistant.model.errors import CancelledError
from assistant.model.progress import Monitor

Task = TypeVar("Task")
Result = TypeVar("Result")

THREADS = min(os.cpu_count() or 1, 4)
_PATIENCE = 0.05
"""Seconds between calls of the monitor."""


@cache
def _pool(threads: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(threads, "learner")


# A forked process has the pool but not its threads.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.cache_clear)


@cache
def _libraries() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


@contextmanager
def one_thread_algebra() -> Iterator[None]:
    """Our matrices are small: NumPy's own threads would only spin against the workers."""
    with _libraries().limit(limits=1, user_api="blas"):
        yield


@dataclass
class KernelJob:
    monitor: Monitor
    activity: str
    done: float = 0
    total: float = 0
    stop: Flags = field(default_factory=lambda: np.zeros(1, dtype=np.bool_))
    """Kernels return early once this is set."""
    _caller: int = field(default_factory=threading.get_ident)

    def check(self) -> None:
        if threading.get_ident() == self._caller:
            self.monitor(self.activity, min(self.done, self.total), self.total)
        elif self.stop[0]:
            raise CancelledError

    def steps(self, count: int) -> Iterator[int]:
        """Counts them towards the progress."""
        self.total += count
        for step in range(count):
            yield step
            self.done += 1

    def count(self, work: Callable[[Task], Result], items: Sequence[Task]) -> list[Result]:
        """`map`, with the items as the measure of progress."""
        self.done, self.total = 0, len(items)

        def counted(item: Task) -> Result:
            result = work(item)
            self.done += 1
            return result

        return self.map(counted, items)

    def map(self, work: Callable[[Task], Result], items: Sequence[Task]) -> list[Result]:
        """The results in the items' order. Work that is already on a worker stays there."""
        self.check()
        if threading.get_ident() != self._caller:
            return [work(item) for item in items]
        futures = [_pool(THREADS).submit(work, item) for item in items]
        try:
            while wait(futures, _PATIENCE).not_done:
                self.check()
        except BaseException:
            self.stop[0] = True
            wait([future for future in futures if not future.cancel()])
            raise
        return [future.result() for future in futures]
