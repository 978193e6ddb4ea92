"""Fits the templates' workspace in the real pyhf."""

import json
import os
import subprocess
import unittest
from typing import Any

import numpy as np
import pyhf  # type: ignore[import-untyped]

CLASSES = ["top", 'Z→ττ "jets"', "signal"]
CHANNEL = "signal region"


def templates(cuts: list[float]) -> Any:
    """The report for three weighted Gaussian classes, binned at the cuts."""
    generator = np.random.default_rng(1)
    classes = np.repeat([0, 1, 2], 2000)
    events = generator.normal(np.array([-1.0, 0.3, 2.0])[classes])
    weights = generator.uniform(0.5, 1.5, 6000) * np.array([2, 1, 0.1])[classes]
    rows = zip(np.digitize(events, cuts), classes, weights, strict=True)
    program = os.environ["PRINT_TEMPLATES"]
    output = subprocess.check_output(
        [program, str(len(cuts) + 1), CHANNEL, CLASSES[1], *CLASSES],
        input="".join(f"{b} {c} {w}\n" for b, c, w in rows).encode(),
    )
    return json.loads(output)


def fit_factors(workspace: Any) -> Any:
    """Each class's fitted factor, and its error, in two rows."""
    model = workspace.model()
    fitted = pyhf.infer.mle.fit(workspace.data(model), model, return_uncertainties=True)
    return np.array(
        [fitted[model.config.par_slice(f"mu_{name}")][0] for name in CLASSES]
    ).T


class WorkspaceTest(unittest.TestCase):
    def setUp(self) -> None:
        pyhf.set_backend("numpy", "minuit")

    def check_fits(self, report: Any) -> None:
        workspace = pyhf.Workspace(json.loads(report["pyhf_workspace"]))
        factors, errors = fit_factors(workspace.prune(modifier_types=["staterror"]))
        np.testing.assert_allclose(factors, 1, atol=1e-3)
        np.testing.assert_allclose(errors, report["normalization_sigmas"], rtol=0.02)

        # Each staterror adds its bin's sum of w^2 to the variance of the count.
        yields = np.array(report["sum_weights"])
        variances = (yields + report["sum_squared_weights"]).sum(axis=1)
        used = variances > 0
        information = yields[used].T @ (yields[used] / variances[used, None])
        factors, errors = fit_factors(workspace)
        np.testing.assert_allclose(factors, 1, atol=1e-3)
        np.testing.assert_allclose(
            errors, np.sqrt(np.diag(np.linalg.inv(information))), rtol=0.02
        )

    def test_errors_are_those_of_the_templates(self) -> None:
        report = templates([-0.5, 0.3, 1.0, 1.7])
        self.assertEqual(report["warnings"], [])
        self.check_fits(report)

    def test_empty_entries_and_an_empty_bin_still_fit(self) -> None:
        report = templates([-2.5, -0.5, 1.0, 2.0, 3.0, 100.0])
        self.assertEqual([w["code"] for w in report["warnings"]], ["empty_template"])
        self.assertEqual(report["bin_weights"][-1], 0)
        self.check_fits(report)

    def test_names_arrive_unchanged(self) -> None:
        workspace = pyhf.Workspace(json.loads(templates([0, 1])["pyhf_workspace"]))
        self.assertEqual(workspace.channels, [CHANNEL])
        self.assertCountEqual(workspace.samples, CLASSES)
        self.assertEqual(workspace.model().config.poi_name, f"mu_{CLASSES[1]}")


if __name__ == "__main__":
    unittest.main()
