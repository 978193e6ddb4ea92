"""What labels keep, in NumPy alone: no side is trusted with its own figure."""

import numpy as np

from .tables import Floats, Labels, Table


def fisher(table: Table) -> Floats:
    return table.scores.T @ (table.scores * table.weights[:, None])


def whitener(table: Table) -> Floats:
    """T such that the scores times T have unit second moments."""
    factor = np.linalg.cholesky(fisher(table) / table.weights.sum())
    return np.asarray(np.linalg.inv(factor).T, np.float64)


def log_det(matrix: Floats) -> float:
    sign, value = np.linalg.slogdet(matrix)
    return float(value) if sign > 0 else -np.inf


def judge(table: Table, labels: Labels, criterion: str) -> tuple[float, float]:
    """The criterion's retention, and log det F^-1 B."""
    weights = np.bincount(labels, table.weights)
    sums = np.stack([np.bincount(labels, table.weights * s) for s in table.scores.T])
    used = weights > 0
    full = fisher(table)
    binned = (sums[:, used] / weights[used]) @ sums[:, used].T
    objective = log_det(binned) - log_det(full)
    if criterion == "trace":
        retention = np.trace(np.linalg.solve(full, binned)) / len(full)
    elif objective == -np.inf:
        retention = 0.0
    elif criterion == "profiled":
        retention = np.linalg.inv(full)[0, 0] / np.linalg.inv(binned)[0, 0]
    else:
        retention = np.exp(objective / len(full))
    return float(retention), objective
