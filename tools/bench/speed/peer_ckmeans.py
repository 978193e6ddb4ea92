"""Ckmeans.1d.dp. R times the call, so its start and the files do not count."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from .side import Side
from .tables import Labels, Table

RSCRIPT = Path(sys.executable).with_name("Rscript")


def run_r(*arguments: object) -> str:
    command = [str(part) for part in (RSCRIPT, *arguments)]
    return subprocess.check_output(command, text=True)


class Ckmeans(Side):
    in_process = False

    def fit(self, table: Table, seed: int) -> tuple[Labels, float]:
        script = Path(__file__).with_name("ckmeans.R")
        with tempfile.TemporaryDirectory() as folder:
            rows, labels = Path(folder, "rows"), Path(folder, "labels")
            np.concatenate([table.scores[:, 0], table.weights]).tofile(rows)
            seconds = run_r(script, len(table.weights), self.job.bins, rows, labels)
            return np.fromfile(labels, np.int32), float(seconds)
