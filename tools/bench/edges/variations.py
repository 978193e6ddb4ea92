"""How true `sigma` is if a systematic variation is as noisy as it is large.

A signal and a background are Gaussian in two features, so the true templates
are integrals of known densities.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import libscorequant as sq
import numpy as np
from figures import Floats, Row, mean_change

BINS = 10
FIRST_SEED = 5000
NORMALIZATION = 1.2
SIDES = {"up": 1, "down": -1}


@dataclass(frozen=True)
class Process:
    rows: int
    total: float
    mean: tuple[float, float] = (0, 0)
    width: tuple[float, float] = (1, 1)
    negative: float = 0  # The share of negative weights.

    def draw(self, random: np.random.Generator) -> dict[str, Floats]:
        a, b = random.normal(self.mean, self.width, (self.rows, 2)).T
        signs = np.where(random.random(self.rows) < self.negative, -1, 1)
        w = random.uniform(0.5, 1.5, self.rows) * signs / (1 - 2 * self.negative)
        return {"a": a, "b": b, "w": w * self.total / self.rows}

    def yields(self, points: Floats, stretch: float = 1) -> Floats:
        axes = points.shape[1]
        pulls = (points / stretch - self.mean[:axes]) / self.width[:axes]
        density: Floats = np.exp(-(pulls**2).sum(axis=1) / 2)
        return density * float(self.total / density.sum())

    def variance_per_event(self) -> float:
        return 13 / 12 / (1 - 2 * self.negative) ** 2 * self.total / self.rows


ANALYSES = {
    "tail": (
        Process(2000, 60, (1.5, 0.8), negative=0.12),
        Process(6000, 3000, negative=0.12),
    ),
    "peak": (Process(3000, 120, (0.9, 0.4), (0.45, 0.8)), Process(8000, 5000)),
}
# The variation stretches the background's features by this share, or it raises
# the weights by this share of `bulge`.
EFFECTS = {"tail": (0.03, 0.2), "peak": (0.05, 0.06)}


def bulge(a: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(2 * (1.5 - a))))


def modifier_keys(
    name: str, kind: str, table: dict[str, Floats], random: np.random.Generator
) -> dict[str, Any]:
    """Adds to the background's `table` any columns that the keys name."""
    background, (stretch, rise) = ANALYSES[name][1], EFFECTS[name]

    def files(rows: dict[str, Floats], sign: int) -> dict[str, Any]:
        factor = 1 + sign * stretch
        return {"files": [rows | {c: rows[c] * factor for c in "ab"}]}

    if kind == "noisy weights":
        noise = random.lognormal(-0.32, 0.8, background.rows)
        table["w_up"] = table["w"] * (1 + rise * bulge(table["a"])) * noise
        return {"up": {"weight": "w_up"}}
    if kind == "smeared columns":
        width = np.sqrt((1 + stretch) ** 2 - 1)
        for c in "ab":
            table[f"{c}_up"] = random.normal(table[c], width)
        return {"up": {"columns": {"a": "a_up", "b": "b_up"}}}
    if kind == "the same events":
        return {"up": files(table, 1)}
    if kind == "two-sided":
        return {s: files(background.draw(random), sign) for s, sign in SIDES.items()}
    return {"up": files(background.draw(random), 0 if kind == "no effect" else 1)}


def true_error(name: str, kind: str, rule: Any, features: int) -> float:
    (signal, background), (stretch, rise) = ANALYSES[name], EFFECTS[name]
    axis = np.linspace(-6, 7, 20_000 if features == 1 else 400)
    points = np.stack(np.meshgrid(*[axis] * features), -1).reshape(-1, features)
    s, b = signal.yields(points), background.yields(points)
    change = background.yields(points, 1 + stretch) - b
    if kind == "two-sided":
        change = (change + b - background.yields(points, 1 - stretch)) / 2
    elif kind == "noisy weights":
        change = b * rise * bulge(points[:, 0])
    elif kind == "no effect":
        change = 0 * b
    variance = s * (1 + signal.variance_per_event())
    variance += b * (1 + background.variance_per_event())
    bins = rule.predict(points)
    columns = (variance, s, b * np.log(NORMALIZATION), change)
    variances, *slopes = (np.bincount(bins, column) for column in columns)
    m = np.array(slopes)[:, variances > 0]
    information = m / variances[variances > 0] @ m.T + np.diag([0, 1, 1])
    return float(np.sqrt(np.linalg.inv(information)[0, 0]))


def trial(name: str, kind: str, shape: str, seed: int) -> tuple[float, float, float]:
    """`sigma`, its error, and the true error of the bins."""
    random = np.random.default_rng(seed)
    tables = {n: p.draw(random) for n, p in zip("sb", ANALYSES[name], strict=True)}
    keys = modifier_keys(name, kind, tables["b"], random)
    on = ["a"] if shape == "edges" else ["a", "b"]
    analysis = {
        "on": on,
        "sample": [{"name": n, "files": [t], "weight": "w"} for n, t in tables.items()],
        "modifier": [
            {"name": "mu", "type": "normfactor", "samples": ["s"]},
            {"name": "norm", "type": "normsys", "samples": ["b"], "up": NORMALIZATION},
            {"name": "shape", "type": "histosys", "samples": ["b"], **keys},
        ],
    }
    found = sq.design(analysis, bins=BINS, shape=shape, threads=1)
    truth = true_error(name, kind, found.rule, len(on))
    return found.sigma[0], found.sigma_error[0], truth


def measured(name: str, kind: str, shape: str, seeds: int) -> Row:
    trials = [trial(name, kind, shape, FIRST_SEED + seed) for seed in range(seeds)]
    sigma, error, truth = np.array(trials).T
    changes = sigma / truth - 1
    return Row(
        f"`{shape}`, {name}, {kind}: `sigma` against the fresh error",
        f"{mean_change(sigma, truth)[1]}, median {np.median(changes):+.0%}, "
        f"scatter {changes.std():.0%}, "
        f"covered {np.mean(abs(sigma - truth) <= 2 * error):.0%}",
    )


def on_edges() -> Iterator[Row]:
    kinds = ("one-sided", "two-sided", "smeared columns", "noisy weights")
    for name in ANALYSES:
        for kind in (*kinds, "no effect", "the same events"):
            yield measured(name, kind, "edges", 100)


def on_shapes() -> Iterator[Row]:
    for shape, seeds in (("grid", 50), ("tree", 25), ("cells", 25)):
        for name in ANALYSES:
            yield measured(name, "one-sided", shape, seeds)
