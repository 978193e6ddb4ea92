import copy
import re
from pathlib import Path

import cabinetry
import libscorequant as sq
import numpy as np
import pyhf
import pytest
import uproot
from numpy.testing import assert_allclose
from samples import analysis, events, gaussian


@pytest.fixture(scope="module")
def found():
    described = analysis(events())
    described["modifier"] += [
        {"name": "k_jets", "type": "normfactor", "samples": ["jets"], "value": 1.2},
        {"name": "scale", "type": "normsys", "samples": ["top", "jets"], "up": 1.03},
    ]
    return sq.design(described, "x", 8, resamples=2)


def test_cabinetry_fits_the_workspace(found):
    results = cabinetry.fit.fit(*cabinetry.model_utils.model_and_data(found.workspace))
    place = results.labels.index("mu")
    assert results.bestfit[place] == pytest.approx(1, abs=0.01)
    assert results.uncertainty[place] == pytest.approx(
        found.sigma_in_sample[0], rel=0.03
    )


def card_lines(path):
    lines = [line.split() for line in Path(path).read_text().splitlines()]
    return [words for words in lines if not words[0].startswith(("#", "--"))]


def card_yields(path, parameter=None, side="Up"):
    """The sum of the processes with one parameter at +-1, by Combine's documentation."""
    lines = card_lines(path)
    ((*_, file, nominal, varied),) = [words for words in lines if words[0] == "shapes"]
    (_, channels), (processes, _), (rates,) = (
        [words[1:] for words in lines if words[0] == key]
        for key in ("bin", "process", "rate")
    )
    total = 0
    with uproot.open(file) as shapes:
        for j, (channel, process) in enumerate(zip(channels, processes, strict=True)):
            key, factor = nominal, 1
            for name, kind, *cells in lines:
                if kind == "rateParam" and cells[:2] == [channel, process]:
                    factor *= float(cells[2])
                elif name == parameter and cells[j] != "-" and kind == "lnN":
                    factor *= float(cells[j].split("/")[side == "Up"])
                elif name == parameter and cells[j] != "-":
                    key = varied.replace("$SYSTEMATIC", name + side)
            values = shapes[
                key.replace("$CHANNEL", channel).replace("$PROCESS", process)
            ].values()
            assert key != nominal or values.sum() == pytest.approx(float(rates[j]))
            total = total + factor * values
    return total


def test_the_datacard_states_pyhfs_model(found):
    shapes = found.write_datacard("card.txt")
    model = pyhf.Workspace(found.workspace).model()
    for parameter in "top_norm", "scale", "jes":
        for side, value in ("Up", 1), ("Down", -1):
            values = model.config.suggested_init()
            values[model.config.par_slice(parameter)] = [value]
            expected = model.expected_actualdata(values)
            assert_allclose(card_yields("card.txt", parameter, side), expected)
    lines = card_lines("card.txt")
    assert lines[:3] == [["imax", "1"], ["jmax", "2"], ["kmax", "3"]]
    assert ["process", "signal", "top", "jets"] in lines
    assert ["process", "0", "1", "2"] in lines
    assert lines[-1][:2] == ["*", "autoMCStats"]
    with uproot.open(shapes) as file:
        folder = file[found.channels[0].name]
        assert_allclose(folder["data_obs/nominal"].values(), card_yields("card.txt"))
        assert_allclose(folder["top/nominal"].errors(), found.yield_errors[:, 1])


def test_names_stay_names(found):
    workspace = copy.deepcopy(found.workspace)
    samples = workspace["channels"][0]["samples"]
    for sample, name in zip(
        samples, ["data_obs", "t t\nrate 5 #", "t/t*rate$5 é"], strict=True
    ):
        sample["name"] = name
        for modifier in sample["modifiers"]:
            modifier["name"] = modifier["name"].replace("jes", "shapes")
    found.write_datacard("plain.txt")
    with pytest.warns(sq.ScoreQuantWarning, match="is called data_obs_"):
        sq.write_datacard(workspace, "my $card.txt")
    lines = card_lines("my $card.txt")
    assert [*map(len, lines)] == [*map(len, card_lines("plain.txt"))]
    names = next(words[1:] for words in lines if words[0] == "process")
    assert len({name for name in names if re.fullmatch(r"[A-Za-z]\w*", name)}) == 3
    assert_allclose(
        card_yields("my $card.txt", "shapes_"), card_yields("plain.txt", "jes")
    )


def test_a_refused_datacard_writes_nothing(found):
    workspace = copy.deepcopy(found.workspace)
    modifiers = workspace["channels"][0]["samples"][1]["modifiers"]
    modifiers.append({"name": "free", "type": "shapefactor", "data": None})
    with pytest.raises(ValueError, match="shapefactor"):
        sq.write_datacard(workspace, "card.txt")
    workspace = copy.deepcopy(found.workspace)
    settings = workspace["measurements"][0]["config"]["parameters"]
    next(entry for entry in settings if "sigmas" in entry)["fixed"] = True
    with pytest.raises(ValueError, match="settings that a datacard cannot state"):
        sq.write_datacard(workspace, "card.txt")
    described = analysis(events())
    described["modifier"] += [
        {"name": "c", "type": "linear", "score": "y", "samples": ["top"]}
    ]
    with pytest.raises(ValueError, match="physics model"):
        sq.design(described, "x", 8, resamples=0).write_datacard("card.txt")
    Path("notes.txt").write_text("mine")
    with pytest.raises(OSError, match="something else"):
        found.write_datacard("notes.txt")
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [
        ("notes.txt", "mine")
    ]


def test_a_datacard_replaces_only_its_own_files(found):
    Path("card.txt").symlink_to("real.txt")
    with pytest.warns(sq.ScoreQuantWarning, match="not the `sigmas`"):
        sq.write_datacard(found.workspace, "card.txt")
    Path("real.txt").chmod(0o600)
    found.write_datacard("card.txt")
    assert Path("card.txt").is_symlink()
    assert Path("real.txt").stat().st_mode & 0o777 == 0o600
    with uproot.recreate("input_shapes.root") as file:
        file["top"] = np.histogram([1.0, 2.0])
    with pytest.raises(OSError, match="something else"):
        found.write_datacard("input.txt")
    assert not Path("input.txt").exists()


def test_plots_of_fits():
    scores = gaussian()
    table = sq.Table(scores, column_names=[r"$\bad$", "b"])
    part, swept = sq.fit(table, 5), sq.sweep(*table.split(0.5), [1, 3, 5])
    ax = part.plot()
    ax.figure.canvas.draw()
    assert_allclose(ax.collections[0].get_offsets(), scores)
    assert len(np.unique(ax.collections[0].get_array())) == 5
    ax.clear()
    assert part.rule.plot(scores[:50], ax) is ax
    heights = [bar.get_height() for bar in part.report.plot().patches]
    assert_allclose(heights, part.retained_eigenvalues)
    assert swept.plot().lines[0].get_ydata()[-1] == swept.entries[-1].retention
