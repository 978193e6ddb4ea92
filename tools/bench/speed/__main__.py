"""Runs the chosen sections, and prints their tables as they come."""

import argparse
import os
import signal
import sys
import time
import traceback
from collections.abc import Iterator
from pathlib import Path

from .heading import heading
from .job import CKMEANS, FAISS, OURS, PYTHON, SKLEARN
from .runner import Runner, read_peer_results
from .sections import SECTIONS, Section

# The option that sets each side's time limit, and its default in seconds.
LIMITS = {
    OURS: ("own", 60),
    PYTHON: ("python", 300),
    SKLEARN: ("sklearn", 200),
    FAISS: ("faiss", 60),
    CKMEANS: ("ckmeans", 60),
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="tools/bench/run.sh",
        description="Measures libscorequant beside its peers.",
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    add = parser.add_argument
    add("sections", nargs="*", default=list(SECTIONS), help="what to measure")
    available = sorted(os.sched_getaffinity(0))
    add("--cores", type=int, nargs="+", default=available[:2], help="one or two CPUs")
    add("--threads", type=int, choices=(1, 2), help="run on this many cores only")
    add("--seeds", type=int, default=5, help="runs of each measurement")
    add("--repeat-seconds", type=float, default=20, help="a peer's time for seeds")
    for side, (name, seconds) in LIMITS.items():
        add(f"--{name}-limit", type=float, default=seconds, help=f"seconds for {side}")
    add(
        "--margin",
        type=float,
        default=1.25,
        help="stop the two slowest peers at this many times their target; inf waits",
    )
    add("--peers-from", type=Path, help="an earlier results.jsonl to take peers from")
    folder = Path(__file__).parents[3] / time.strftime("build/results/%Y%m%d-%H%M%S")
    add("--output", type=Path, default=folder, help="folder for results.md and .jsonl")
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(SECTIONS):
        parser.error(f"no section {unknown.pop()}; choose from {', '.join(SECTIONS)}")
    if len(set(arguments.cores) & set(available)) != len(arguments.cores):
        parser.error(f"--cores takes different CPUs out of {available}")
    if (arguments.threads or 1) > len(arguments.cores) or arguments.seeds < 1:
        parser.error("--threads needs as many --cores, and --seeds must be positive")
    return arguments


def table_lines(section: Section, runner: Runner) -> Iterator[str]:
    yield f"\n### {section.title}\n"
    try:
        for position, cells in enumerate(section.rows(runner)):
            yield f"| {' | '.join(cells)} |"
            if position == 0:
                yield "|---" * len(cells) + "|"
    # The other sections are still worth their time.
    except Exception as error:  # noqa: BLE001
        traceback.print_exc()
        yield f"\nThis section FAILED: {error!r}"


def report_lines(arguments: argparse.Namespace) -> Iterator[str]:
    yield from heading(arguments.seeds, arguments.repeat_seconds)
    results = {}
    if arguments.peers_from:
        results = read_peer_results(arguments.peers_from)
        yield "- The peers' figures come from an earlier run, where it had them."
    limits = {
        side: getattr(arguments, f"{name}_limit") for side, (name, _) in LIMITS.items()
    }
    for count, title in ((1, "One core"), (2, "Two cores"))[: len(arguments.cores)]:
        if arguments.threads not in (None, count):
            continue
        runner = Runner(
            arguments.cores[:count],
            arguments.seeds,
            limits,
            arguments.repeat_seconds,
            arguments.margin,
            arguments.output / "results.jsonl",
            results,
        )
        yield f"\n## {title}"
        for name in arguments.sections:
            if count in SECTIONS[name].core_counts:
                yield from table_lines(SECTIONS[name], runner)


def main() -> None:
    arguments = parse_arguments()
    # Leaves through the `finally` that stops the running child.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    arguments.output.mkdir(parents=True, exist_ok=True)
    print(f"Saving to {arguments.output}", file=sys.stderr)
    with (arguments.output / "results.md").open("a") as file:
        for line in report_lines(arguments):
            print(line, flush=True)
            print(line, file=file, flush=True)


if __name__ == "__main__":
    main()
