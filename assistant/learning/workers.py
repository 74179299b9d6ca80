"""Runs kernels on all cores while the calling thread reports progress and hears a cancel."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np

from assistant.learning.kernels.layout import Flags
from assistant.model.errors import CancelledError
from assistant.model.progress import Monitor

Item = TypeVar("Item")
Result = TypeVar("Result")

THREADS = min(os.cpu_count() or 1, 4)
_PATIENCE = 0.05
"""Seconds between calls of the monitor."""


@dataclass
class Job:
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

    def map(self, work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
        """The results in the items' order. Work that is already on a worker stays there."""
        self.check()
        if threading.get_ident() != self._caller:
            return [work(item) for item in items]
        with ThreadPoolExecutor(THREADS) as pool:
            futures = [pool.submit(work, item) for item in items]
            try:
                while wait(futures, _PATIENCE).not_done:
                    self.check()
            except BaseException:
                self.stop[0] = True
                pool.shutdown(cancel_futures=True)
                raise
        return [future.result() for future in futures]
