"""Runs jobs in pinned child processes, and keeps each result in a file."""

import contextlib
import json
import math
import os
import signal
import subprocess
import sys
import tempfile
from dataclasses import asdict, dataclass, field
from pathlib import Path

from .job import OURS, Job, Run
from .result import Result

Key = tuple[Job, int]

# What a child may spend outside its timed calls before it is taken for hung.
SETUP_SECONDS = 300


def read_peer_results(path: Path) -> dict[Key, Result]:
    results = {}
    for record in map(json.loads, path.read_text().splitlines()):
        job = Job(**record["job"])
        if job.side != OURS and not record["failure"]:
            runs = [Run(**run) for run in record["runs"]]
            results[job, record["threads"]] = Result(runs, record["stopped_at"])
    return results


@dataclass
class Runner:
    cores: list[int]
    seeds: int
    limits: dict[str, float]
    repeat_seconds: float
    margin: float
    records: Path
    # Shared by the runners of all core counts, so that nothing runs twice.
    results: dict[Key, Result] = field(default_factory=dict)

    def measure(self, job: Job, seeds: int = 0, limit: float = math.inf) -> Result:
        """`seeds` and `limit` can only lower the runner's own."""
        key = job, len(self.cores)
        if key not in self.results:
            wanted = list(range(min(seeds or self.seeds, self.seeds)))
            limit = min(limit, self.limits[job.side])
            result = self.results[key] = (
                self.cold_runs(job, wanted, limit)
                if job.side == OURS
                else self.spawn(job, wanted, limit)
            )
            record = {"job": asdict(job), "threads": key[1], **asdict(result)}
            with self.records.open("a") as file:
                print(json.dumps(record), file=file)
            if result.failure:
                print(f"{job} failed: {result.failure}", file=sys.stderr)
        return self.results[key]

    def cold_runs(self, job: Job, seeds: list[int], limit: float) -> Result:
        """A process for each seed, so that each pays for its page faults."""
        runs = []
        for seed in seeds:
            result = self.spawn(job, [seed], limit)
            if not result.runs:
                return Result(failure=result.failure or f"more than {limit:g} s")
            runs += result.runs
        return Result(runs)

    def spawn(self, job: Job, seeds: list[int], limit: float) -> Result:
        with tempfile.TemporaryDirectory() as folder:
            output, log = Path(folder, "runs"), Path(folder, "log")
            output.touch()
            order = {
                "job": asdict(job),
                "threads": len(self.cores),
                "seeds": seeds,
                "limit": limit,
                "repeat_seconds": self.repeat_seconds,
                "output": str(output),
            }
            command = [sys.executable, "-m", f"{__package__}.child", json.dumps(order)]
            status = self.run_pinned(command, log, limit + self.repeat_seconds)
            runs = [Run(**json.loads(line)) for line in output.read_text().splitlines()]
            if status == -signal.SIGALRM:
                return Result(runs, stopped_at=limit)
            if status == 0:
                return Result(runs)
            last_line = log.read_text(errors="replace").splitlines()[-1:]
            return Result(runs, failure=": ".join([f"status {status}", *last_line]))

    def run_pinned(self, command: list[str], log: Path, seconds: float) -> int:
        """The exit status. Nothing that the command starts outlives it."""
        threads = str(len(self.cores))
        environment = os.environ | {
            "OMP_NUM_THREADS": threads,
            "OPENBLAS_NUM_THREADS": threads,
            "JAX_ENABLE_X64": "1",
            "JAX_PLATFORMS": "cpu",
            "TMPDIR": str(log.parent),
        }
        with log.open("w") as file:
            child = subprocess.Popen(
                ["taskset", "-c", ",".join(map(str, self.cores)), *command],
                env=environment,
                stdout=file,
                stderr=file,
                process_group=0,
            )
        try:
            with contextlib.suppress(subprocess.TimeoutExpired):
                child.wait(seconds + SETUP_SECONDS)
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(child.pid, signal.SIGKILL)
        return child.wait()
