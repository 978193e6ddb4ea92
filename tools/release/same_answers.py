"""Checks that the command gives the same answers on other processors.

Usage, in an empty folder: same_answers.py NATIVE OTHER...
Each argument is a program that runs scorequant.
"""

import csv
import itertools
import json
import math
import random
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
STORED = ROOT / "tests/compatibility/stored"
PAIRS = 400
ROWS = 2000

POSTERIORS = "--posteriors p_a,p_b,p_c --priors 1,1,2"
OUTPUTS = "--on p_ggh,p_vbf,p_zjets,p_top --class process --signal-class ggh,vbf"
# The arguments that make each fresh rule, and a table of its inputs.
FRESH = {
    "affine": ("fit scores.csv --weight w", "scores.csv"),
    "wide": (
        "fit eft.csv --columns pt,dphi,eta,score_cW,score_cB --weight weight",
        "eft.csv",
    ),
    "mixture": (f"fit posteriors.csv {POSTERIORS} --fractions 5,3,2", "posteriors.csv"),
    "edges": ("design analysis.toml --on bdt --resamples 2", "mc.csv"),
    "grid": ("design eft.toml --on pt,dphi --resamples 0", "eft.csv"),
    "tree": ("design eft.toml --on pt,dphi,eta --resamples 0", "eft.csv"),
    "cells": (
        f"design multiclass.csv {OUTPUTS} --weight weight --shape cells --resamples 0",
        "multiclass.csv",
    ),
}
# These leave nothing to a random search, so their numbers must agree.
REPORTS = [
    "report more_scores.csv --rule affine.0.json",
    "report analysis.toml --rule edges.0.json",
    "design analysis.toml --on bdt --bins 5 --resamples 0",
    "rebin workspace.json --bins 5 --validation validation.json",
]

Row = list[float]


def run(command: str, *arguments: str | Path) -> str:
    words = [command, *arguments, "--quiet", "--threads", "1"]
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout


def require(holds: bool, complaint: str) -> None:
    if not holds:
        sys.exit(f"FAILED: {complaint}")


def eighths(a: Row, b: Row) -> list[Row]:
    ends = list(zip(a, b, strict=True))
    return [[x + (y - x) * k / 8 for x, y in ends] for k in range(8)] + [b]


def near_ties(native: str, rule: Path, table: Path) -> list[str]:
    """Leaves ties.csv with rows on both sides of the boundaries; gives their bins."""
    fields = json.loads(rule.read_text())
    names = (fields.get("transform") or {}).get("input_names", fields["column_names"])

    def bins(rows: list[Row]) -> list[str]:
        with open("ties.csv", "w", newline="") as file:
            csv.writer(file).writerows([names, *rows])
        return run(native, "apply", rule, "ties.csv").split()[1:]

    with table.open() as file:
        rows = [[float(row[name]) for name in names] for row in csv.DictReader(file)]
    labelled = list(zip(rows, bins(rows), strict=True))
    draws = random.Random(1)
    pairs = [draws.sample(labelled, 2) for _ in range(PAIRS)]
    spans = [(a, b, i) for (a, i), (b, j) in pairs if i != j]
    # Each round keeps an eighth of each span: the first that leaves its bin.
    for _ in range(20):
        lines = [eighths(a, b) for a, b, _ in spans]
        labels = bins([row for line in lines for row in line[1:]])
        for n, (line, (_, _, own)) in enumerate(zip(lines, spans, strict=True)):
            k = next(k for k in range(8) if labels[8 * n + k] != own)
            spans[n] = (line[k], line[k + 1], own)
    gap = max(math.dist(a, b) / max(1, *map(abs, a)) for a, b, _ in spans)
    require(gap < 1e-15, f"the rows for {rule.name} are {gap} apart")
    return bins([row for a, b, _ in spans for row in (a, b)])


def check_bins(native: str, others: list[str], rule: Path, table: Path) -> int:
    expected = near_ties(native, rule, table)
    for other in others:
        found = run(other, "apply", rule, "ties.csv").split()[1:]
        require(found == expected, f"{rule.name} gives other bins with {other}")
    return len(expected)


def check_numbers(ours: Any, theirs: Any, place: str) -> None:
    if isinstance(ours, dict | list):
        require(len(ours) == len(theirs), f"{place} has another length")
        for key in ours if isinstance(ours, dict) else range(len(ours)):
            check_numbers(ours[key], theirs[key], f"{place}/{key}")
    elif isinstance(ours, float):
        close = math.isclose(ours, theirs, rel_tol=1e-9, abs_tol=1e-12)
        require(close, f"{place} is {theirs} and not {ours}")
    else:
        require(ours == theirs, f"{place} is {theirs} and not {ours}")


def main(native: str, *others: str) -> None:
    run(native, "demo", "--examples", ".")
    for name in ("workspace.json", "validation.json"):
        shutil.copy(ROOT / "tools/examples" / name, ".")
    # Emulation is slow, so each table keeps an even share of its rows.
    for table in Path().glob("*.csv"):
        header, *lines = table.read_text().splitlines(keepends=True)
        table.write_text("".join([header, *lines[:: max(1, len(lines) // ROWS)]]))

    rules = [(rule, STORED / "rows.csv") for rule in sorted(STORED.glob("*.json"))]
    for (name, (job, inputs)), other in zip(FRESH.items(), itertools.cycle(others)):
        for k, maker in enumerate([native, other]):
            rule = Path(f"{name}.{k}.json")
            run(maker, *job.split(), "--bins", "7", "--rule", rule)
            rules.append((rule, Path(inputs)))
    count = sum(check_bins(native, list(others), *case) for case in rules)
    print(f"{len(rules)} rules give {count} near ties the same bins.")

    for job in REPORTS:
        ours = json.loads(run(native, *job.split(), "--json"))
        for other in others:
            theirs = json.loads(run(other, *job.split(), "--json"))
            check_numbers(ours, theirs, f"{other} {job}: ")
    print(f"{len(REPORTS)} reports agree to 9 digits.")


if __name__ == "__main__":
    main(*sys.argv[1:])
