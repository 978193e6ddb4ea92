"""Checks designs against the real pyhf, on the workspaces that they write."""

import contextlib
import json
import os
import subprocess
import unittest
from typing import Any

import numpy as np
import pyhf  # type: ignore[import-untyped]

DESIGNS = [
    json.loads(line)
    for line in subprocess.check_output([os.environ["PRINT_DESIGN"]]).splitlines()
]


def hessian(model: Any, data: Any) -> Any:
    """Of -log L at the initial values, by central differences."""
    start = np.array(model.config.suggested_init())
    steps = 1e-3 * np.eye(len(start))

    def second(a: Any, b: Any) -> float:
        corners = [
            model.logpdf(start + step, data)[0]
            for step in (a + b, a - b, b - a, -a - b)
        ]
        return float(np.dot([-1, 1, 1, -1], corners) / 4e-6)

    return np.array([[second(a, b) for b in steps] for a in steps])


def distance(model: Any, truth: Any, value: float) -> float:
    """sqrt(-2 log of the likelihood ratio) of `value`, on the Asimov data of `truth`."""
    data = model.expected_data(truth)
    # Lopsided systematics can give two minima, so each is also started either side.
    starts = [list(model.config.suggested_init())]
    for at, bounds in enumerate(model.config.suggested_bounds()):
        if tuple(bounds) == (-5, 5):
            starts += [[*starts[0][:at], x, *starts[0][at + 1 :]] for x in (-1, 1)]
    held = np.inf
    for start in starts:
        with contextlib.suppress(pyhf.exceptions.FailedMinimization):
            _, found = pyhf.infer.mle.fixed_poi_fit(
                value, data, model, start, return_fitted_val=True
            )
            held = min(held, found)
    return float(np.sqrt(held + 2 * model.logpdf(truth, data)[0]))


class DesignTest(unittest.TestCase):
    def setUp(self) -> None:
        pyhf.set_backend("numpy", "minuit")

    def test_errors_are_those_of_the_workspace(self) -> None:
        for number, (report, text) in enumerate(DESIGNS):
            workspace = pyhf.Workspace(text)
            self.assertEqual(workspace.measurement_names, report["interest"])
            model = workspace.model(measurement_name=report["interest"][0])
            data, start = workspace.data(model), model.config.suggested_init()
            at = [model.config.par_slice(name).start for name in report["interest"]]
            sigma = report["sigma_in_sample"]
            with self.subTest(number):
                np.testing.assert_allclose(model.expected_data(start), data, rtol=1e-12)
                variances = np.diag(np.linalg.inv(hessian(model, data)))
                np.testing.assert_allclose(np.sqrt(variances[at]), sigma, rtol=1e-3)
                fitted = pyhf.infer.mle.fit(data, model, return_uncertainties=True)
                np.testing.assert_allclose(fitted[at, 1], sigma, rtol=0.03)

    def test_a_deficit_gives_a_negative_strength(self) -> None:
        report, text = DESIGNS[0]
        model = pyhf.Workspace(text).model()
        truth, at = np.array(model.config.suggested_init()), model.config.poi_index
        self.assertLess(report["sigma_in_sample"][0], 0.5)
        truth[at] = -0.1
        fitted = pyhf.infer.mle.fit(model.expected_data(truth), model)
        self.assertAlmostEqual(fitted[at], -0.1, delta=0.01)

    def test_significance_and_limit_are_those_of_the_workspace(self) -> None:
        pyhf.set_backend("numpy", pyhf.optimize.scipy_optimizer(tolerance=1e-10))
        for number, (report, text) in enumerate(DESIGNS):
            model = pyhf.Workspace(text).model(measurement_name="mu")
            truth = np.array(model.config.suggested_init())
            at = report["interest"].index("mu")
            with self.subTest(number):
                self.assertAlmostEqual(
                    distance(model, truth, 0), report["significance_in_sample"][at], 3
                )
                truth[model.config.poi_index] = 0
                self.assertAlmostEqual(
                    distance(model, truth, report["limit_in_sample"][at]), 1.96, 3
                )


if __name__ == "__main__":
    unittest.main()
