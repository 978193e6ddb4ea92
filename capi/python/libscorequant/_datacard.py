"""A pyhf workspace as a datacard of CMS Combine, with its ROOT file of shapes.

The format is that of the pages "Preparing the datacard" and "Automatic
statistical uncertainties" of Combine's documentation.
"""

import contextlib
import dataclasses
import json
import os
import re
import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ._arrays import Floats
from ._errors import failure, import_extra, warn
from ._rule import PathName

# Words that start a line of a datacard, or that Combine has a use for.
_RESERVED = (
    *("imax", "jmax", "kmax", "bin", "observation", "process", "rate", "shapes"),
    *("nuisance", "data_obs", "r", "MH"),
)


class _Names:
    """Names that a datacard reads as names, and as nothing else."""

    def __init__(self) -> None:
        self.given: dict[tuple[str, str], str] = {}

    def __call__(self, kind: str, name: str) -> str:
        if (kind, name) not in self.given:
            safe = re.sub(r"[^A-Za-z0-9_]", "_", name)
            safe = safe if safe[:1].isalpha() else f"{kind}_{safe}"
            taken = {made for (other, _), made in self.given.items() if other == kind}
            while safe in taken or safe in _RESERVED:
                safe += "_"
            self.given[kind, name] = safe
        return self.given[kind, name]

    def changes(self) -> list[str]:
        return [
            f"the {kind} {json.dumps(name)} is called {safe}"
            for (kind, name), safe in self.given.items()
            if safe != name
        ]


@dataclasses.dataclass
class _Column:
    """A process in a channel."""

    channel: str
    process: str
    yields: Floats
    variances: Floats
    signal: bool = False
    free: list[str] = dataclasses.field(default_factory=list)
    # Each has the values at -1 and +1.
    factors: dict[str, tuple[float, float]] = dataclasses.field(default_factory=dict)
    shapes: dict[str, tuple[Floats, Floats]] = dataclasses.field(default_factory=dict)


def _column(channel: str, sample: Any, poi: str, settings: Any) -> _Column:
    yields = np.array(sample["data"], float)
    column = _Column(channel, sample["name"], yields, np.zeros(len(yields)))
    about, scale = f"the sample '{sample['name']}' of '{channel}'", 1.0
    for modifier in sample["modifiers"]:
        name, kind, data = modifier["name"], modifier["type"], modifier["data"]
        setting = settings.get(name, {})
        fixed, (start, *_) = setting.get("fixed"), setting.get("inits", [1.0])
        if kind == "normfactor" and name == poi:
            column.signal = True
        elif kind in ("normfactor", "lumi") and fixed:
            scale *= start
        elif kind == "normfactor":
            column.free.append(name)
        elif kind == "lumi":
            scale *= (centre := setting["auxdata"][0])
            spread = setting["sigmas"][0] / centre
            column.factors[name] = 1 - spread, 1 + spread
        elif (
            fixed
            or "auxdata" in setting
            or ("sigmas" in setting and kind != "staterror")
        ):
            raise failure(f"'{name}' has settings that a datacard cannot state")
        elif kind == "normsys":
            column.factors[name] = data["lo"], data["hi"]
        elif kind == "histosys":
            column.shapes[name] = np.array(data["lo_data"]), np.array(data["hi_data"])
        elif kind == "staterror":
            column.variances = np.square(data, dtype=float)
            if "sigmas" in setting:
                text = "Combine takes the errors of the samples, and not the `sigmas`"
                warn("widths_left_out", f"{text} of '{name}'")
        else:
            raise failure(f"{about} has a {kind}, which a datacard cannot state")
    totals = [shape.sum() for pair in column.shapes.values() for shape in pair]
    if np.any((yields < 0) & (column.variances == 0)) or yields.sum() < 0:
        raise failure(
            f"{about} has negative yields, as a linear term may; Combine needs a "
            "physics model for that"
        )
    if yields.any() and min([yields.sum(), *totals]) <= 0:
        raise failure(f"{about} has a template whose total is not positive")
    if not yields.any() and any(totals):
        raise failure(
            f"{about} has variations but no yield, which Combine cannot scale"
        )
    if (yields < 0).any():
        warn("negative_template", f"{about} has a negative bin, which Combine cuts off")
    column.yields, column.variances = scale * yields, scale**2 * column.variances
    column.shapes = {n: (scale * d, scale * u) for n, (d, u) in column.shapes.items()}
    return column


def _join_kinds(columns: list[_Column]) -> None:
    """A parameter has one line, so its factors become shapes if it has any."""
    shaped = {name for column in columns for name in column.shapes}
    for column in columns:
        for name in [name for name in column.factors if name in shaped]:
            down, up = column.shapes.get(name, (column.yields, column.yields))
            low, high = column.factors.pop(name)
            column.shapes[name] = low * down, high * up


def _aligned(rows: list[list[str]]) -> list[str]:
    widths = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def _card(
    columns: list[_Column],
    observed: dict[str, Floats],
    settings: Any,
    shapes_file: str,
    names: _Names,
) -> str:
    signals = list(dict.fromkeys(c.process for c in columns if c.signal))
    others = list(dict.fromkeys(c.process for c in columns if not c.signal))
    if not signals or set(signals) & set(others):
        raise failure("the parameter of interest must scale whole samples, as r does")
    ids = {p: k for k, p in enumerate(signals + others, start=1 - len(signals))}
    columns = sorted(
        columns, key=lambda c: ([*observed].index(c.channel), ids[c.process])
    )
    table = [
        ["bin", "", *(names("channel", c.channel) for c in columns)],
        ["process", "", *(names("process", c.process) for c in columns)],
        ["process", "", *(str(ids[c.process]) for c in columns)],
        ["rate", "", *(repr(float(c.yields.sum())) for c in columns)],
    ]
    for name in dict.fromkeys(name for c in columns for name in c.factors):
        pairs = [c.factors.get(name) for c in columns]
        cells = [f"{float(p[0])!r}/{float(p[1])!r}" if p else "-" for p in pairs]
        table.append([names("parameter", name), "lnN", *cells])
    for name in dict.fromkeys(name for c in columns for name in c.shapes):
        cells = ["1" if name in c.shapes else "-" for c in columns]
        table.append([names("parameter", name), "shape", *cells])
    free = []
    for c in columns:
        for name in c.free:
            setting = settings.get(name, {})
            (start,), ((low, high),) = (
                setting.get("inits", [1]),
                setting.get("bounds", [[0, 10]]),
            )
            place = f"{names('channel', c.channel)} {names('process', c.process)}"
            free.append(
                f"{names('parameter', name)} rateParam {place} {start} [{low},{high}]"
            )
    totals = [
        ["bin", *(names("channel", channel) for channel in observed)],
        ["observation", *(repr(float(data.sum())) for data in observed.values())],
    ]
    rule, body = "-" * 20, _aligned(table)
    lines = [
        *(f"# {change}" for change in names.changes()),
        *(
            f"imax {len(observed)}",
            f"jmax {len(ids) - 1}",
            f"kmax {len(table) - 4}",
            rule,
        ),
        f"shapes * * {shapes_file} $CHANNEL/$PROCESS/nominal $CHANNEL/$PROCESS/$SYSTEMATIC",
        *(rule, *_aligned(totals), rule, *body[:4], rule, *body[4:], *free),
        # One Gaussian parameter for each bin, as pyhf's staterror has.
        *(["* autoMCStats 0 1"] if any(c.variances.any() for c in columns) else []),
    ]
    return "\n".join(lines) + "\n"


def _write_shapes(
    path: Path, columns: list[_Column], observed: dict[str, Floats], names: _Names
) -> None:
    uproot = import_extra("uproot", "writing a datacard")
    identify = uproot.writing.identify

    def histogram(yields: Floats, variances: Floats) -> Any:
        """Its axis is the number of the bin."""
        axis = identify.to_TAxis("xaxis", "", len(yields), 0.0, float(len(yields)))
        sums = yields.sum(), yields.sum(), variances.sum(), 0.0, 0.0
        padded = np.pad(yields, 1), np.pad(variances, 1)
        return identify.to_TH1x(None, "", padded[0], *sums, padded[1], axis)

    with open(path, "w+b") as stream, uproot.recreate(stream) as file:
        for channel, data in observed.items():
            file[f"{names('channel', channel)}/data_obs/nominal"] = histogram(
                data, data
            )
        for c in columns:
            folder = f"{names('channel', c.channel)}/{names('process', c.process)}"
            file[f"{folder}/nominal"] = histogram(c.yields, c.variances)
            for name, pair in c.shapes.items():
                for side, yields in zip(("Down", "Up"), pair, strict=True):
                    key = f"{folder}/{names('parameter', name)}{side}"
                    file[key] = histogram(yields, np.zeros(len(yields)))


def _is_card(path: Path) -> bool:
    with path.open("rb") as file:
        return re.search(rb"(?m)^imax", file.read(1 << 16)) is not None


def _is_shapes(path: Path) -> bool:
    """Any other ROOT file may be the user's input."""
    uproot = import_extra("uproot", "writing a datacard")
    with path.open("rb") as stream:
        if stream.read(5) != b"root\0":
            return False
        with uproot.open(stream) as file:
            return any(
                key.endswith("/data_obs/nominal") for key in file.keys(cycle=False)
            )


@contextlib.contextmanager
def _draft(path: Path, is_own: Callable[[Path], bool]) -> Iterator[Path]:
    """Replaces a file by the rules of src/files, which the C ABI does not offer."""
    target = Path(os.path.realpath(path))
    if exists := target.exists():
        if not target.is_file() or (target.stat().st_size and not is_own(target)):
            raise failure(f"{path} holds something else, and is kept", "io_error")
        # A rename would get past a file's write protection.
        target.open("ab").close()
    with tempfile.TemporaryDirectory(dir=target.parent) as folder:
        yield (draft := Path(folder, "draft"))
        if exists:
            shutil.copymode(target, draft)
        os.replace(draft, target)


def write_datacard(
    workspace: Mapping[str, Any], path: PathName, measurement: str | None = None
) -> Path:
    """Writes a pyhf workspace as a CMS Combine datacard, and its shapes beside it.

    The parameter of interest of the `measurement`, by default the first,
    becomes Combine's `r`. Another `normfactor` becomes a `rateParam`, a `normsys`
    an `lnN`, a `histosys` a `shape`, and the simulation's error `autoMCStats`.
    Combine interpolates shapes in its own way, so its error can differ a little.
    A `shapesys`, a `shapefactor` and the negative template of a `linear` modifier
    are refused. Names that a datacard would misread are changed, with a warning.
    Returns the path of the ROOT file, NAME_shapes.root.
    """
    configs = {entry["name"]: entry["config"] for entry in workspace["measurements"]}
    if measurement is not None and measurement not in configs:
        raise failure(f"there is no measurement '{measurement}' in {list(configs)}")
    config = configs[next(iter(configs)) if measurement is None else measurement]
    settings = {entry["name"]: entry for entry in config["parameters"]}
    data = {entry["name"]: entry["data"] for entry in workspace["observations"]}
    observed, columns = {}, []
    for channel in workspace["channels"]:
        name = channel["name"]
        observed[name] = np.array(data[name], float)
        columns += [
            _column(name, s, config["poi"], settings) for s in channel["samples"]
        ]
    columns = [column for column in columns if column.yields.any()]
    _join_kinds(columns)

    card, names = Path(path), _Names()
    stem = re.sub(r"[^A-Za-z0-9_.+-]", "_", card.stem)
    shapes = card.with_name(f"{stem}_shapes.root")
    text = _card(columns, observed, settings, shapes.name, names)
    try:
        # Neither file is replaced until both are whole.
        with _draft(card, _is_card) as new_card, _draft(shapes, _is_shapes) as new:
            new_card.write_text(text, "ascii")
            _write_shapes(new, columns, observed, names)
    except OSError as cause:
        message = f"cannot write {card}: {cause.strerror or cause}"
        raise failure(message, "io_error") from None
    if changes := names.changes():
        warn("renamed", "in the datacard, " + ", and ".join(changes))
    return shapes
