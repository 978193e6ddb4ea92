"""Measures `scorequant rebin`, and prints the figures of docs/methods/rebinning.md.

Usage: measure.py [hessian] [optimum] [noise] [speed]

SCOREQUANT names the command, and SCOREQUANT_DATA the folder of the real data,
which all sections but `speed` need.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from workspaces import (
    EXACT,
    Json,
    baseline,
    best_of_all,
    cms_workspace,
    generated,
    hessian_sigma,
    merged,
    only,
    rebin,
)

FEATURES = ("Feature0", "Feature1", "Feature2")


def data_folder() -> Path:
    return Path(os.environ["SCOREQUANT_DATA"])


def real(name: str) -> Any:
    return json.loads((data_folder() / f"cms_ttbar_{name}.json").read_text())


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    print("|" + "---|" * len(cells))


def hessian() -> None:
    heading(
        "Workspace", "Before", "Relative difference", "5 bins", "Relative difference"
    )
    features = real("features_workspace")
    cases = {"Two channels": real("workspace")}
    for name, given in (cases | {f: only(features, f) for f in FEATURES}).items():
        report, written = rebin(given, "--bins", "5")
        cells = []
        for bins, judged in ((baseline(report, "original"), given), (report, written)):
            sigma = bins["sigma"][0]
            cells += [f"{sigma:.5f}", f"{sigma / hessian_sigma(judged) - 1:.0e}"]
        row(name, *cells)


def optimum() -> None:
    heading("Channel", "Equal bins", "Default", "Plain search", "Best of all", "Same")
    for name in FEATURES:
        given = only(real("features_workspace"), name)
        default, _ = rebin(given, "--bins", "5")
        plain, _ = rebin(given, "--bins", "5", *EXACT)
        best = best_of_all(given, 5)[1]
        equal = baseline(default, "equal_bins")["starts"]
        mergings = (equal, default["starts"], plain["starts"], best)
        sigmas = [f"{hessian_sigma(merged(given, m)):.4f}" for m in mergings]
        row(name, *sigmas, "yes" if plain["starts"] == best else "no")


def noise() -> None:
    """The error on the full simulation, over that of equal bins."""

    def ratio(small: Json, full: Json, bins: int, *flags: str) -> str:
        report, _ = rebin(small, "--bins", str(bins), *flags, validation=full)
        equal = baseline(report, "equal_bins")
        return f"{equal['ratio'][0]:.2f}" + ("" if equal["meets_floors"] else " †")

    counts = (3, 4, 5, 6, 8, 10)
    heading("Channels", "Set-up", *(f"{bins} bins" for bins in counts))
    for label, errors, flags in (
        ("errors stated", True, []),
        ("errors stated, no floor", True, ["--min-bin-effective-rows", "0"]),
        ("no errors", False, []),
    ):
        both = [cms_workspace(data_folder(), s, errors) for s in ("small", "full")]
        for names in (["4j1b"], ["4j2b"], ["4j1b", "4j2b"]):
            small, full = (only(workspace, *names) for workspace in both)
            row(
                " and ".join(names),
                label,
                *(ratio(small, full, k, *flags) for k in counts),
            )


def cost(workspace: Json, *flags: str) -> tuple[str, str, str]:
    """The file's size, the CPU time and the peak memory, by GNU time."""
    with tempfile.TemporaryDirectory() as folder:
        given, out, usage = (Path(folder, n) for n in ("a.json", "b.json", "usage"))
        given.write_text(json.dumps(workspace))
        timer = ["/usr/bin/time", "-f", "%U %S %M", "-o", str(usage)]
        command = [os.environ["SCOREQUANT"], "rebin", str(given), "-o", str(out)]
        subprocess.run(
            [*timer, *command, "--threads", "1", *flags],
            stdout=subprocess.DEVNULL,
            check=True,
        )
        user, system, kibibytes = map(float, usage.read_text().split())
        size = given.stat().st_size / 1e6
    return f"{size:.0f} MB", f"{user + system:.1f} s", f"{kibibytes / 1024:.0f} MiB"


def speed() -> None:
    heading("Channels", "`--bins`", "File", "CPU time", "Memory")
    for channels, flags in ((20, ["--bins", "10"]), (20, []), (200, ["--bins", "10"])):
        figures = cost(generated(channels, 50, 300), *flags)
        row(channels, flags[1] if flags else "not given", *figures)


if __name__ == "__main__":
    sections = {f.__name__: f for f in (hessian, optimum, noise, speed)}
    for section in sys.argv[1:] or sections:
        sections[section]()
