"""The `fit` and the `design` that the manual shows for the other languages."""

import libscorequant as sq
import numpy as np

events = np.genfromtxt("events.csv", delimiter=",", names=True)
means, widths = np.array([-1.6, 0, 1.9]), np.array([0.8, 0.6, 0.9])
densities = np.exp(-(((events["x"][:, None] - means) / widths) ** 2) / 2) / widths
scores = sq.mixture_scores_from_ratios(densities, [0.5, 0.3, 0.2])
print(f"retention {sq.fit(scores, 4, provenance='exact').retention:.6f}")

samples = [
    {"name": "peak", "data": events, "where": {"component": 1}, "scale": 0.1},
    {"name": "rest", "data": events, "where": {"component": [0, 2]}},
]
modifiers = [{"name": "mu", "type": "normfactor", "samples": ["peak"]}]
found = sq.design({"sample": samples, "modifier": modifiers}, on="x", bins=3)
print(f"sigma {found.sigma[0]:.4g}")
