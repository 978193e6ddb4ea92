"""Judges `scorequant rebin` by the real pyhf, and by trying every merging."""

import copy
import json
import os
import unittest
from pathlib import Path
from typing import Any

import numpy as np
import pyhf
from workspaces import (
    EXACT,
    Json,
    baseline,
    best_of_all,
    cms_workspace,
    generated,
    hessian_sigma,
    histosys,
    merged,
    modifier,
    only,
    rebin,
    sample,
    workspace_of,
)

SIGNAL = np.array([1.0, 2, 4, 9, 16, 22, 15, 6])
TOP = np.array([300.0, 220, 150, 110, 70, 45, 30, 22])
FAKES = np.array([80.0, 40, 30, 12, 10, 9, 4, 3])
RAMP = np.linspace(-1, 1, 8)
SHAPE = histosys("jes", TOP * (1 + 0.2 * RAMP), TOP * (1 - 0.1 * RAMP))
NORM = modifier("jes", "normsys", {"hi": 1.2, "lo": 0.9})
STAT = modifier("stat", "staterror", list(0.6 * np.sqrt(TOP)))
FAKE_STAT = modifier("stat", "staterror", list(np.sqrt(FAKES)))
SHAPESYS = modifier("own", "shapesys", list(0.12 * TOP))
SHAPEFACTOR = modifier("free", "shapefactor")
LUMI = {"inits": [1.1], "auxdata": [1.1], "sigmas": [0.07], "bounds": [[0.5, 2]]}


def channel(name: str, top: Any = (), fakes: Any = (), yields: Any = FAKES) -> Json:
    signal = SIGNAL if name == "SR" else SIGNAL[::-1] / 4
    samples = [
        sample("signal", signal, modifier("mu", "normfactor")),
        sample("top", TOP, *top),
        sample("fakes", yields, *fakes),
    ]
    return copy.deepcopy({"name": name, "samples": samples})


def model(top: Any = (), fakes: Any = (), **settings: Json) -> Json:
    parameters = [{"name": name, **own} for name, own in settings.items()]
    return workspace_of([channel("SR", top, fakes)], parameters)


def codes(report: Json) -> list[str]:
    return [warning["code"] for warning in report["warnings"]]


class Judged(unittest.TestCase):
    def check(self, workspace: Json, *flags: str, measurement: int = 0) -> Any:
        """Both errors are pyhf's, and pyhf validates and fits the result."""
        report, written = rebin(workspace, *flags)
        before = baseline(report, "original")["sigma"][0]
        self.assertAlmostEqual(before / hessian_sigma(workspace, measurement), 1, 3)
        after = report["sigma"][0]
        self.assertAlmostEqual(after / hessian_sigma(written, measurement), 1, 3)
        shares = report["data_share"] + report["simulation_share"]
        self.assertAlmostEqual(sum(shares + report["systematic_shares"][0]), 1, 5)
        spec = pyhf.Workspace(written)
        for index in range(len(written["measurements"])):
            fitted = spec.model(measurement_index=index)
            best = pyhf.infer.mle.fit(spec.data(fitted), fitted)
            self.assertTrue(np.isfinite(best).all())
        return report, written


class Modifiers(Judged):
    def test_each_type_has_the_error_of_the_hessian(self) -> None:
        lumi = modifier("lumi", "lumi")
        second = modifier("other", "staterror", list(0.05 * TOP))
        holes = FAKES * [1, 1, 0, 0, 0, 0, 0, 0]
        cases = {
            "normfactor": model([modifier("k", "normfactor")]),
            "normsys": model([NORM]),
            "histosys": model([SHAPE]),
            "staterror": model([STAT], [FAKE_STAT]),
            "shapesys": model([SHAPESYS]),
            "lumi": model([lumi], [lumi], lumi=LUMI),
            "shapefactor": workspace_of([channel("SR", [NORM], [SHAPEFACTOR], holes)]),
            "shared": model([NORM, SHAPE], [NORM]),
            "overlapping": model([STAT, SHAPESYS, second], [FAKE_STAT]),
            "repeated": model([modifier("jes", "normsys", {"hi": 2, "lo": 0.5}), NORM]),
        }
        for name, workspace in cases.items():
            with self.subTest(name):
                report, written = self.check(workspace, "--bins", "4")
                self.assertLessEqual(len(report["starts"]["SR"]), 4)
                self.assertEqual(written, merged_like(written, workspace, report))

    def test_settings_change_the_error_as_in_pyhf(self) -> None:
        factor = modifier("k", "normfactor")
        values = list(1 + 0.2 * RAMP)
        counts = list(40 + 20 * RAMP)
        no_errors = modifier("stat", "staterror", [9, 0, 0, 5, 4, 0, 3, 2])
        cases = {
            "fixed factor": model([factor, STAT], k={"fixed": True, "inits": [2.5]}),
            "pulled": model([NORM, SHAPE], jes={"inits": [0.6]}),
            "far pulled": model([NORM, SHAPE], jes={"inits": [-1.7]}),
            "fixed pull": model([NORM, SHAPE], jes={"inits": [1], "fixed": True}),
            "no signal": model([NORM], mu={"inits": [0], "bounds": [[-5, 5]]}),
            "fixed staterror": model([STAT], stat={"fixed": True}),
            "fixed shapefactor": model([NORM], [SHAPEFACTOR], free={"fixed": True}),
            "sigmas": model([STAT], stat={"sigmas": list(0.1 + 0.05 * RAMP)}),
            "inits": model([STAT], stat={"inits": values, "auxdata": values}),
            "factors": model([SHAPESYS], own={"factors": counts, "auxdata": counts}),
            "poisson inits": model([SHAPESYS], own={"inits": values}),
            "no errors": model([no_errors]),
            "freed": model([no_errors], stat={"fixed": False}),
        }
        for name, workspace in cases.items():
            with self.subTest(name):
                self.check(workspace, "--bins", "3")

    def test_a_constrained_parameter_of_interest(self) -> None:
        workspace = model([modifier("lumi", "lumi"), SHAPE], lumi=LUMI)
        workspace["measurements"][0]["config"]["poi"] = "lumi"
        self.check(workspace, "--bins", "3")

    def test_empty_and_negative_bins_are_merged_away(self) -> None:
        workspace = model([NORM, STAT], [FAKE_STAT])
        for own in workspace["channels"][0]["samples"]:
            own["data"][0] = own["data"][4] = own["data"][7] = 0
        workspace["channels"][0]["samples"][2]["data"][2] = -5
        report, _ = self.check(workspace, "--bins", "8", *EXACT)
        self.assertEqual(report["n_bins"], 5)
        self.assertGreater(min(report["channels"][0]["background"]), 0)

    def test_settings_follow_in_every_channel_and_measurement(self) -> None:
        sigmas = list(np.linspace(0.02, 0.17, 16))
        bounds = [[0.1, 5 + b] for b in range(16)]
        stat = {"name": "stat", "sigmas": sigmas, "bounds": bounds, "inits": [1] * 16}
        # pyhf puts the values of CR first, by its name.
        workspace = workspace_of([channel(c, [NORM, STAT]) for c in ("SR", "CR")])
        config = {"poi": "mu", "parameters": [stat, {"name": "unused", "inits": [3]}]}
        workspace["measurements"].append({"name": "wide", "config": config})
        flags = ("--bins", "3", "--channels", "SR", "--measurement", "wide")
        report, written = self.check(workspace, *flags, measurement=1)
        self.assertEqual(written["channels"][1], workspace["channels"][1])
        self.assertEqual(written["measurements"][0], workspace["measurements"][0])
        after, unused = written["measurements"][1]["config"]["parameters"]
        starts = report["starts"]["SR"]
        errors = np.sqrt(np.add.reduceat((TOP * sigmas[8:]) ** 2, starts))
        expected = sigmas[:8] + list(errors / np.add.reduceat(TOP, starts))
        np.testing.assert_allclose(after["sigmas"], expected, rtol=1e-12)
        widest = [[0.1, 12 + end] for end in [*starts[1:], 8]]
        self.assertEqual(after["bounds"], bounds[:8] + widest)
        self.assertEqual(after["inits"], [1] * 11)
        self.assertEqual(unused, config["parameters"][1])

    def test_poisson_constraints_stay_centred(self) -> None:
        for own in ({"factors": [50] * 8}, {}):
            counts = own.get("factors", [1 / 0.12**2] * 8)
            settings = {**own, "auxdata": [1.1 * count for count in counts]}
            _, written = self.check(model([SHAPESYS], own=settings), "--bins", "3")
            after = pyhf.Workspace(written).model().config.param_set("own")
            np.testing.assert_allclose(np.divide(after.auxdata, after.factors), 1.1)

    def test_a_shared_shapefactor_keeps_its_bins_apart(self) -> None:
        channels = [channel(c, [NORM], [SHAPEFACTOR]) for c in ("SR", "CR")]
        workspace = workspace_of([*channels, channel("other", [NORM, STAT])])
        report, written = self.check(workspace, "--bins", "3")
        self.assertEqual(written["channels"][:2], channels)
        self.assertEqual(len(report["starts"]["other"]), 3)
        self.assertIn("bins_kept_apart", codes(report))

    def test_bins_fixed_at_different_values_stay_apart(self) -> None:
        fixed = {"fixed": True, "inits": [1] * 3 + [2] * 5}
        workspace = model([NORM, SHAPE], [SHAPEFACTOR], free=fixed)
        report, written = self.check(workspace, "--bins", "3")
        self.assertEqual(written, workspace)
        self.assertIn("bins_kept_apart", codes(report))


def merged_like(written: Json, workspace: Json, report: Json) -> Any:
    """An independent merging, with numbers within rounding of `written` equal."""

    def snap(ours: Any, theirs: Any) -> Any:
        if isinstance(ours, dict):
            return {key: snap(ours[key], theirs[key]) for key in ours}
        if isinstance(ours, list):
            return [snap(a, b) for a, b in zip(ours, theirs, strict=True)]
        close = isinstance(ours, float) and np.isclose(ours, theirs, 1e-13, 0)
        return theirs if close else ours

    return snap(merged(workspace, report["starts"]), written)


class Search(Judged):
    def test_it_finds_the_best_of_all_mergings(self) -> None:
        for channels, old_bins, bins in ((1, 16, 5), (2, 10, 3), (3, 9, 2)):
            for seed in range(3):
                with self.subTest(channels=channels, seed=seed):
                    workspace = generated(channels, old_bins, 6, seed)
                    report, _ = rebin(workspace, "--bins", str(bins), *EXACT)
                    sigma, starts = best_of_all(workspace, bins)
                    self.assertEqual(report["starts"], starts)
                    self.assertAlmostEqual(report["sigma"][0] / sigma, 1, 6)

    def test_so_it_does_if_one_channel_alone_measures_a_parameter(self) -> None:
        for alone in range(3):
            with self.subTest(alone):
                workspace = generated(3, 8, 6, alone)
                for c, own in enumerate(workspace["channels"]):
                    if c != alone:
                        del own["samples"][0]
                    own["samples"][-1]["modifiers"].append(
                        modifier(f"k{c}", "normfactor")
                    )
                report, _ = rebin(
                    workspace, "--bins", "3", *EXACT, "--sigma-tolerance", "0"
                )
                self.assertAlmostEqual(
                    report["sigma"][0] / best_of_all(workspace, 3)[0], 1, 6
                )

    def test_the_curve_and_the_baseline_are_those_of_their_bins(self) -> None:
        workspace = generated(2, 12, 6)
        workspace["channels"][0]["samples"][1]["modifiers"].append(NORM)
        report, _ = self.check(workspace, "--bins", "4")
        equal = baseline(report, "equal_bins")
        self.assertEqual(equal["starts"]["channel1"], [0, 3, 6, 9])
        self.assertLess(report["sigma"], equal["sigma"])
        self.assertEqual([p["n_bins"] for p in report["by_bins"]], [1, 2, 3, 4])
        for point in [equal, *report["by_bins"]]:
            sigma = hessian_sigma(merged(workspace, point["starts"]))
            self.assertAlmostEqual(point["sigma"][0] / sigma, 1, 3)

    def test_without_a_number_of_bins_it_chooses(self) -> None:
        report, _ = rebin(generated(2, 24, 6))
        self.assertLess(report["n_bins"], 20)
        self.assertLess(baseline(report, "original")["ratio"][0], 1.03)

    def test_observed_data_changes_nothing(self) -> None:
        workspace = model([NORM, SHAPE, STAT])
        other = model([NORM, SHAPE, STAT], stat={"auxdata": list(1 + RAMP / 9)})
        other["observations"][0]["data"] = [0, 9000, 0, 1, 0, 500, 0, 7]
        self.assertEqual(*(rebin(w, "--bins", "3")[0] for w in (workspace, other)))

    def test_floors_count_the_background(self) -> None:
        workspace = model([STAT], [FAKE_STAT])
        for floor in (0, 400):
            flags = ("--bins", "4", "--min-bin-effective-rows", str(floor))
            report, _ = rebin(workspace, *flags)
            starts = report["starts"]["SR"]
            rows = np.add.reduceat(TOP + FAKES, starts) ** 2
            rows /= np.add.reduceat(0.36 * TOP + FAKES, starts)
            self.assertEqual(min(rows) >= 400, floor == 400)
            np.testing.assert_allclose(
                report["channels"][0]["bin_effective_rows"], rows
            )

    def test_validation_judges_and_does_not_choose(self) -> None:
        workspace, other = generated(2, 12, 6, 1), generated(2, 12, 6, 2)
        other["channels"].reverse()
        alone, written = rebin(workspace, "--bins", "3")
        report, same = rebin(workspace, "--bins", "3", validation=other)
        self.assertEqual(written, same)
        self.assertEqual(report["sigma_in_sample"], alone["sigma"])
        sigma = hessian_sigma(merged(other, report["starts"]))
        self.assertAlmostEqual(report["sigma"][0] / sigma, 1, 3)
        self.assertIn("sigma_in_sample", codes(alone))
        self.assertNotIn("sigma_in_sample", codes(report))

    def test_validation_is_judged_as_it_would_be_written(self) -> None:
        """A floating bin without an error has a width of 1, but not once merged."""
        errors = modifier("own", "shapesys", [*(0.02 * TOP[:5]), 0, *(0.02 * TOP[6:])])
        workspace = model([errors], own={"fixed": False})
        report, written = rebin(workspace, "--bins", "2", validation=workspace)
        self.assertAlmostEqual(report["sigma"][0] / hessian_sigma(written), 1, 3)

    def test_noise_is_resisted(self) -> None:
        truth = generated(1, 25, 9, 5)
        delivered: dict[str, list[float]] = {"0": [], "1": []}
        for seed in range(12):
            noisy = with_noise(truth, np.random.default_rng(seed))
            for smoothing, sigmas in delivered.items():
                flags = ("--bins", "5", "--smoothing", smoothing)
                sigmas += rebin(noisy, *flags, validation=truth)[0]["sigma"]
        self.assertLess(np.mean(delivered["1"]), np.mean(delivered["0"]))


def with_noise(workspace: Json, random: np.random.Generator) -> Json:
    """Each variation is simulated on its own, with rows of weight 1."""
    noisy = copy.deepcopy(workspace)
    for own in noisy["channels"][0]["samples"][1:]:
        lists = [own["data"]]
        for m in own["modifiers"]:
            lists += m["data"].values() if m["type"] == "histosys" else []
        for values in lists:
            values[:] = random.poisson(values).tolist()
        own["modifiers"][0]["data"] = list(np.sqrt(own["data"]))
    return noisy


@unittest.skipUnless("SCOREQUANT_DATA" in os.environ, "SCOREQUANT_DATA is not set")
class RealData(Judged):
    folder = Path(os.environ.get("SCOREQUANT_DATA", ""))

    def read(self, name: str) -> Any:
        return json.loads((self.folder / f"cms_ttbar_{name}.json").read_text())

    def test_two_channels_together(self) -> None:
        workspace = self.read("workspace")
        self.check(workspace, "--bins", "4")
        report, _ = rebin(workspace, "--bins", "4", *EXACT)
        self.assertEqual(report["starts"], best_of_all(workspace, 4)[1])

    def test_each_feature(self) -> None:
        for name in ("Feature0", "Feature1", "Feature2"):
            with self.subTest(name):
                workspace = only(self.read("features_workspace"), name)
                report, _ = rebin(workspace, "--bins", "5", *EXACT)
                self.assertEqual(report["starts"], best_of_all(workspace, 5)[1])
                report, _ = self.check(workspace, "--bins", "5")
                self.assertLess(baseline(report, "equal_bins")["ratio"][0], 1)

    def test_bins_from_few_files_hold_on_all(self) -> None:
        small, full = (cms_workspace(self.folder, s, True) for s in ("small", "full"))
        # The manual gives the figures for 4j1b alone, where equal bins are better.
        for names in (["4j2b"], ["4j1b", "4j2b"]):
            with self.subTest(names):
                given, other = only(small, *names), only(full, *names)
                report, _ = rebin(given, "--bins", "5", validation=other)
                self.assertLessEqual(baseline(report, "equal_bins")["ratio"][0], 1)


if __name__ == "__main__":
    unittest.main()
