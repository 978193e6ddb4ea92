"""What libscorequant and each peer offer to a measurement."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable

from .job import Job
from .tables import Floats, Labels, Table

WARM_UP_ROWS = 2000


def timed[T](call: Callable[[], T]) -> tuple[T, float]:
    start = time.perf_counter()
    result = call()
    return result, time.perf_counter() - start


class Side(ABC):
    # Whether the work shows in this process's memory.
    in_process = True

    def __init__(self, job: Job, threads: int) -> None:
        self.job = job
        self.threads = threads

    def warm_up(self, table: Table) -> None:
        """Loads the code that a fit needs."""
        self.fit(table.head(WARM_UP_ROWS), 0)

    @abstractmethod
    def fit(self, table: Table, seed: int) -> tuple[Labels, float]:
        """The labels, and the seconds that count."""

    def predictor(self, scores: Floats) -> Callable[[], Labels]:
        """A call that applies the last fit to these scores."""
        raise NotImplementedError(f"{self.job.side} is not asked to predict")

    def evidence(self) -> tuple[bool, bytes]:
        """Whether the last fit is exchange-stable, and all its results."""
        return False, b""
