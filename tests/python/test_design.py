import copy
import pickle

import hist
import libscorequant as sq
import numpy as np
import polars as pl
import pyarrow as pa
import pyhf
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from samples import analysis, events, yields
from test_process import on_two_ranks

FRAME = events()
QUICK = {"resamples": 2}
SHAPES = {
    "edges": "x",
    "grid": ["x", "y"],
    "tree": ["x", "y", "z"],
    "cells": ["x", "x_up"],
}


def fitted_error(workspace):
    workspace = pyhf.Workspace(workspace)
    model = workspace.model()
    pyhf.set_backend("numpy", pyhf.optimize.minuit_optimizer(strategy=2))
    fitted = pyhf.infer.mle.fit(workspace.data(model), model, return_uncertainties=True)
    return fitted[model.config.poi_index][1]


def test_pyhf_finds_the_stated_error():
    found = sq.design(analysis(FRAME), on="x", bins=6)
    labels = np.searchsorted(found.edges[0], FRAME.x, "right")
    assert_array_equal(found.rule.predict(FRAME), labels)
    assert_allclose(found.yields, yields(FRAME, labels, 6))
    assert fitted_error(found.workspace) == pytest.approx(
        found.sigma_in_sample[0], rel=0.03
    )
    restored = pickle.loads(pickle.dumps(found))
    assert (restored.rule, restored.workspace) == (found.rule, found.workspace)
    assert "sigma(mu)" in repr(restored)
    assert "&lt;" in found._repr_html_()


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_with_a_second_pass(shape):
    described = analysis(FRAME, variations=False)
    found = sq.design(described, SHAPES[shape], 6, shape=shape, kept_rows=1000, **QUICK)
    labels = found.rule.predict(FRAME)
    assert_allclose(found.yields, yields(FRAME, labels, found.n_bins))
    judged = sq.design(described, rule=found.rule, kept_rows=1000, **QUICK)
    assert_allclose(judged.sigma_in_sample, found.sigma_in_sample)

    filled = hist.Hist(*found.hist_axes())
    filled.fill(*([FRAME[name] for name in found.on] if found.edges else [labels]))
    assert_array_equal(filled.values().ravel(), np.bincount(labels))

    for ax in found.plot(), found.plot_yields():
        ax.figure.canvas.draw()
    stacks = [patch.get_data().values for patch in ax.patches]
    assert any(np.allclose(stack, found.background) for stack in stacks)
    assert any(np.allclose(stack, found.signal) for stack in stacks)


def test_channels():
    frame = FRAME.assign(region=np.where(FRAME.y > 0, "SR", "CR"))
    channels = [
        {"name": "SR", "where": {"region": "SR"}, "on": "x", "bins": 4},
        {"name": "CR", "where": {"region": "CR"}, "on": "z", "edges": [0]},
    ]
    described = analysis(frame, variations=False) | {"channel": channels}
    found = sq.design(described, **QUICK)
    for channel in found.channels:
        rows = frame[frame.region == channel.name]
        labels = found.rules[channel.name].predict(rows)
        assert_allclose(channel.yields, yields(rows, labels, channel.n_bins))
    for rule in found.rules["SR"], found:
        again = sq.design(described, rule=rule, **QUICK)
        assert_allclose(again.sigma_in_sample, found.sigma_in_sample)
    assert "SR" in repr(found.rules["SR"])
    with pytest.raises(sq.RefusedError, match="channel 'SR'"):
        sq.design(analysis(frame), "x", rule=found.rules["SR"])
    assert [text.get_text() for text in found.plot().texts] == ["SR", "CR"]
    assert found.plot(channel="CR").get_xlabel() == "z"


def test_given_edges_and_comparison():
    given = sq.design(analysis(FRAME), "x", edges=[0.25, 0.5, 0.75], **QUICK)
    assert_allclose(given.yields, yields(FRAME, (FRAME.x * 4).astype(int), 4))
    found = sq.design(analysis(FRAME), "x", 4, **QUICK)
    assert_allclose(found.compare(given).ratio, found.sigma / given.sigma)


@pytest.mark.parametrize(
    "kind",
    [
        pl.from_pandas,
        pa.Table.from_pandas,
        lambda frame: frame.to_records(index=False),
        lambda frame: frame.astype({"process": "category"}),
        lambda frame: frame.assign(
            process=frame.process.mask(frame.y > 0, frame.process + " ")
        ),
        lambda frame: [frame[:5000], frame[:0], frame[5000:].to_dict("list")],
    ],
)
def test_kinds_of_table(kind):
    expected = sq.design(analysis(FRAME), "x", 5, **QUICK)
    found = sq.design(analysis(kind(FRAME)), "x", 5, **QUICK)
    assert_array_equal(found.edges, expected.edges)
    assert_allclose(found.sigma, expected.sigma)


def test_short_form():
    numbered = FRAME.assign(
        process=FRAME.process.map({"signal": 0, "top": 1, "jets": 2})
    )
    keys = {"class": "process", "signal_class": "signal", "weight": "w"}
    names = {"class_names": ["signal", "top", "jets"]}
    for short in {"data": FRAME, **names}, {"files": numbered, **names}:
        found = sq.design(keys | short, "x", 4, **QUICK)
        assert_allclose(found.yields, yields(FRAME, found.rule.predict(FRAME), 4))
    found = sq.design(keys | {"data": numbered, "signal_class": 0}, "x", 4, **QUICK)
    assert found.signal.sum() == pytest.approx(FRAME.w[FRAME.process == "signal"].sum())


def test_a_rule_is_not_judged_without_its_weights():
    short = {"data": FRAME, "class": "process", "signal_class": "signal"}
    found = sq.design(short | {"weight": "w"}, ["x", "y"], 6, **QUICK)
    with pytest.raises(sq.RefusedError, match="designed with weights"):
        sq.design(short, rule=found.rule)
    counted = sq.design(short, rule=found.rule, unweighted=True, **QUICK)
    assert counted.signal.sum() == 4000

    varied = found.rule.predict(FRAME, columns=["x_up", "y"])
    assert_array_equal(varied, found.rule.predict(FRAME[["x_up", "y"]].to_numpy()))
    with pytest.raises(ValueError, match="in the rule"):
        found.rule.predict(FRAME, columns=["y", "x_up"])
    with pytest.raises(ValueError, match="for each feature"):
        sq.design(analysis(FRAME), "x", edges=[[0.1, 0.2], [0.3, 0.4]])


def test_sums_are_added_pickled_and_merged():
    first, second = sq.Sums(analysis(FRAME[::2]), "x"), sq.Sums(analysis(None), "x")
    for name in "signal", "top", "jets":
        second.add(name, FRAME[1::2])
    with pytest.raises(ValueError, match="row 1 "):
        second.add("signal", FRAME[:2].assign(w=[1, np.nan]))
    assert "mu" in sq.design(second, bins=2, **QUICK).interest
    merged = copy.deepcopy(first)
    merged.merge(pickle.loads(pickle.dumps(sq.Sums(analysis(FRAME[1::2]), "x"))))
    found = sq.design(merged, bins=5, **QUICK)
    assert_allclose(found.yields, yields(FRAME, found.rule.predict(FRAME), 5))
    own = sq.design(second, bins=5, **QUICK)
    assert_allclose(own.yields, yields(FRAME[1::2], own.rule.predict(FRAME[1::2]), 5))

    thinned = sq.Sums(analysis(FRAME), ["x", "y"], kept_rows=1000)
    with pytest.raises(ValueError, match="kept_rows"):
        sq.design(copy.deepcopy(thinned), bins=4, **QUICK)


def test_ranks():
    futures = on_two_ranks(
        lambda rank, comm: sq.design(
            analysis(FRAME[rank::2]), "x", 5, comm=comm, **QUICK
        )
    )
    expected = sq.design(analysis(FRAME), "x", 5, **QUICK)
    for future in futures:
        assert_array_equal(future.result().edges, expected.edges)


@pytest.mark.parametrize(
    ("described", "words"),
    [
        (analysis(FRAME) | {"intrest": ["mu"]}, "did you mean 'interest'"),
        (analysis(FRAME.drop(columns="x_up")), "no column 'x_up'"),
        (analysis(FRAME.assign(x=FRAME.x.where(FRAME.index != 7))), "row 7 "),
        (
            analysis(FRAME.assign(process=FRAME.process.mask(FRAME.index == 7))),
            "row 7 ",
        ),
        (
            analysis(FRAME.assign(process=FRAME.process.mask(FRAME.y > 3, "Top"))),
            "'Top'",
        ),
        (analysis(["a.root:tree", "./a.root"]), "count twice"),
        (analysis(FRAME.assign(w="heavy")), "column 'w'"),
        (analysis({**FRAME, "w": FRAME.w[1:]}), "differ in length"),
        (analysis("absent.root:tree"), "absent.root: no such file"),
        (analysis(FRAME) | {"interest": ["mu", 1]}, "only text or only numbers"),
        ("absent.toml", "absent.toml"),
        (FRAME, "is a dict"),
        (
            {
                "data": FRAME.assign(weight=1),
                "class": "process",
                "signal_class": "signal",
            },
            "looks like weights",
        ),
    ],
)
def test_bad_analyses(described, words):
    with pytest.raises(sq.Error, match=words):
        sq.design(described, "x", 4)


def test_a_given_grid_with_a_cut():
    cut = {"channel": [{"name": "c", "where": {"z": {"above": FRAME.z.median()}}}]}
    edges = [[0.3, 0.6], [FRAME.y.median()]]
    found = sq.design(analysis(FRAME) | cut, ["x", "y"], edges=edges, **QUICK)
    kept = FRAME[FRAME.z > FRAME.z.median()]
    labels = 2 * np.digitize(kept.x, edges[0]) + np.digitize(kept.y, edges[1])
    assert_allclose(found.yields, yields(kept, labels, 6))
    assert f"{found.sigma[0]:.4g} +- " in repr(found)
    assert f"{found.yields[:, 1].sum():.4g} events" in repr(found)


def test_a_series_must_have_the_name_of_the_feature():
    rule = sq.design(analysis(FRAME), "x", edges=[0.5], **QUICK).rule
    for same in FRAME.x, FRAME.x.rename(None), pl.Series(FRAME.x.to_numpy()):
        assert_array_equal(rule.predict(same), FRAME.x >= 0.5)
    assert_array_equal(rule.predict(FRAME.x_up, columns="x_up"), FRAME.x_up >= 0.5)
    for other in FRAME.y, pl.from_pandas(FRAME.y):
        with pytest.raises(sq.Error, match="no column 'x'"):
            rule.predict(other)
    with pytest.raises(sq.Error, match="no column 'y'"):
        sq.evaluate(FRAME.z, sq.fit(FRAME[["y"]], 3).rule)


@pytest.mark.parametrize(
    ("keys", "keywords", "words"),
    [
        ({"channel": {"name": "c", "where": {"y": (0, 3)}}}, {}, "min=0, max=3"),
        ({"modifier": {"name": "k", "up": FRAME}}, {}, r"up=dict\(data=frame\)"),
        ({}, {"bins": np.linspace(0, 1, 6)}, "as `edges`"),
        ({}, {"html": "page.html"}, "--html"),
    ],
)
def test_slips_get_the_right_form(keys, keywords, words):
    with pytest.raises(sq.Error, match=words):
        sq.design(analysis(FRAME) | keys, "x", **keywords)


def test_rebin():
    fine = sq.design(
        analysis(FRAME), "x", edges=np.arange(1, 9) / 10, **QUICK
    ).workspace
    found = sq.rebin(pyhf.Workspace(fine), bins=3)
    (starts,) = found.starts.values()
    old, new = (space["observations"][0]["data"] for space in (fine, found.workspace))
    assert_allclose(np.add.reduceat(old, starts), new)
    assert fitted_error(found.workspace) == pytest.approx(found.sigma[0], rel=0.03)
    assert sq.rebin(fine, 3, validation=fine).validated
    assert found.plot().patches[0].get_data().edges.tolist() == [*starts, 9]
    assert "in-sample" in repr(pickle.loads(pickle.dumps(found)))
    with pytest.raises(ValueError, match="lacks"):
        sq.rebin({}, 3)
