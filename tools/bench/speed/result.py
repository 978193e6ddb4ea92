"""A job's runs, and the figures taken from them."""

import math
import statistics
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from .job import Run


def median(values: Iterable[float]) -> float:
    """NaN, which no target accepts, if there is nothing to take it from."""
    return statistics.median(list(values) or [math.nan])


@dataclass
class Result:
    runs: list[Run] = field(default_factory=list)
    # The time limit, if one further run passed it.
    stopped_at: float | None = None
    failure: str = ""

    @property
    def seconds(self) -> float:
        """A lower bound if a run was stopped."""
        stopped = [self.stopped_at] if self.stopped_at else []
        return median([run.seconds for run in self.runs] + stopped)

    @property
    def retention(self) -> float:
        return median(run.retention for run in self.runs)

    @property
    def log_det(self) -> float:
        return median(run.log_det for run in self.runs)

    @property
    def peak_megabytes(self) -> float:
        peaks = [run.peak_bytes for run in self.runs if run.peak_bytes is not None]
        return max(peaks, default=math.nan) / 1e6

    @property
    def stable(self) -> bool:
        return bool(self.runs) and all(run.stable for run in self.runs)

    def lead_over(self, other: "Result", figure: Callable[[Run], float]) -> float:
        """The median difference of a figure, over the seeds that both ran."""
        pairs = zip(self.runs, other.runs, strict=False)
        return median(figure(own) - figure(theirs) for own, theirs in pairs)

    def log_det_lead(self, other: "Result") -> float:
        return self.lead_over(other, lambda run: run.log_det)
