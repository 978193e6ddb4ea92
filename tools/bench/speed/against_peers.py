"""Sections that time libscorequant beside its peers."""

import math
from dataclasses import replace

from .cells import (
    LOG_DET_SLACK,
    Rows,
    at_least,
    at_most,
    duration,
    number,
    speedup,
    speedup_target,
    verdict,
)
from .job import CKMEANS, FAISS, OURS, PYTHON, SKLEARN, Job
from .result import Result
from .runner import Runner

# For each shape, the peers that run and the speed-ups asked against each.
Fits = dict[Job, dict[str, tuple[float, ...]]]

MANY_ROWS = Job(1_000_000, 3, 8)
MANY_BINS = Job(200_000, 8, 64)
LARGE = Job(1_000_000, 8, 64)
MOST_BINS = Job(1_000_000, 3, 256)
SMALL_FITS: Fits = {
    Job(20_000, 3, 8): {PYTHON: (5,), SKLEARN: (), FAISS: ()},
    Job(20_000, 8, 64): {PYTHON: (5,), SKLEARN: (), FAISS: ()},
}
MAIN_FITS: Fits = {
    MANY_ROWS: {PYTHON: (100,), SKLEARN: (20, 50), FAISS: ()},
    MANY_BINS: {PYTHON: (100,), SKLEARN: (20, 50), FAISS: ()},
}
LARGE_FITS: Fits = {
    LARGE: {SKLEARN: (25,), FAISS: ()},
    Job(100_000, 32, 64): {SKLEARN: (1,), FAISS: ()},
    MOST_BINS: {SKLEARN: (1,), FAISS: ()},
}
SCALAR_FITS: Fits = {Job(1_000_000, 1, 64): {CKMEANS: (20, 50)}}

# These take a quarter of an hour or so. They are stopped once they have passed
# their target by the runner's margin, though not before LEAST_WAIT seconds.
OUTRUN = (MANY_BINS.by(PYTHON), MOST_BINS.by(SKLEARN))
LEAST_WAIT = 45


def objective_targets(side: str, lead: float) -> list[str]:
    if side == PYTHON:
        return [f"lead of -{LOG_DET_SLACK}: {at_least(lead, -LOG_DET_SLACK)}"]
    if side == CKMEANS:
        return [f"same objective to 1e-9: {at_most(abs(lead), 1e-9)}"]
    return []


def fit_cells(job: Job, result: Result) -> list[str]:
    return [
        job.shape,
        job.side,
        str(len(result.runs)),
        duration(result),
        number(result.peak_megabytes, ",.0f"),
        number(result.log_det, ".4f"),
    ]


def fits(cases: Fits, runner: Runner) -> Rows:
    yield [
        *("rows, d, K", "side", "runs", "time", "peak MB", "log det F^-1 B"),
        *("our lead on the same tables", "our speed-up", "targets"),
    ]
    for job, peers in cases.items():
        ours = runner.measure(job)
        yield [*fit_cells(job, ours), "", "", f"stable: {verdict(ours.stable)}"]
        for side, speedups in peers.items():
            limit = math.inf
            if job.by(side) in OUTRUN:
                limit = max(LEAST_WAIT, runner.margin * max(speedups) * ours.seconds)
            peer = runner.measure(job.by(side), limit=limit)
            lead = ours.log_det_lead(peer)
            targets = [speedup_target(ours, peer, target) for target in speedups]
            yield [
                *fit_cells(job.by(side), peer),
                number(lead, "+.4f"),
                speedup(ours, peer),
                "; ".join(targets + objective_targets(side, lead)),
            ]


def predict(runner: Runner) -> Rows:
    yield ["rows, d, K", OURS, SKLEARN, "our speed-up", "target"]
    for fit, target in ((MANY_ROWS, 8), (LARGE, 2.5)):
        job = replace(fit, task="predict")
        ours, peer = runner.measure(job), runner.measure(job.by(SKLEARN))
        yield [
            *(job.shape, duration(ours), duration(peer), speedup(ours, peer)),
            speedup_target(ours, peer, target),
        ]
