"""Compiles the kernels once, behind the caller's back."""

import threading
from concurrent.futures import Future, wait
from contextlib import nullcontext
from functools import cache

from assistant.model.progress import Monitor

_lock = threading.Lock()


def load_kernels(monitor: Monitor) -> None:
    with _lock:
        loading = _start()
    while wait([loading], 0.1).not_done:
        monitor("Preparing the learner")
    loading.result()


@cache
def _start() -> Future[None]:
    loading: Future[None] = Future()

    def load() -> None:
        try:
            loading.set_result(_load())
        except BaseException as error:
            loading.set_exception(error)

    threading.Thread(target=load, daemon=True).start()
    return loading


def _load() -> None:
    import numpy as np
    from filelock import FileLock

    from assistant.learning.encoding import Data, Variable
    from assistant.learning.kernels.jit import CODE_FOLDER
    from assistant.learning.knowledge import firm_knowledge
    from assistant.learning.scoring import Scorer
    from assistant.learning.search import climb, search
    from assistant.learning.workers import Job
    from assistant.model.constraints import Constraints
    from assistant.model.progress import unwatched

    with FileLock(CODE_FOLDER / "lock") if CODE_FOLDER else nullcontext():
        data = Data((Variable("x", 1, np.zeros((1, 0))),), np.zeros((1, 1), dtype=np.int16))
        scorer, job = Scorer(data, 1.0), Job(unwatched, "")
        knowledge = firm_knowledge(data.names, Constraints())
        climb(scorer, knowledge, search(scorer, knowledge, job), 0, job, 0)
