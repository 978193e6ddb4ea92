"""Bins on features, for the smallest error of a template fit."""

import contextlib
import copy
import functools
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Floats, real
from ._callbacks import Ranks, collective
from ._errors import Error, failure
from ._library import CONSTANTS, Handle, call, text_of
from ._options import check_topics, given, of_topics, options_of, rules_in
from ._report import Report, Result, brief, delivered, with_warnings
from ._rule import PathName, Rule
from ._sums import SUMS_OPTIONS, Sums

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_FLOORS = ("min_bin_rows", "min_bin_weight", "min_bin_effective_rows", "floor_classes")


def _with_error(values: Floats, errors: Floats | None, k: int) -> str:
    spread = 0 if errors is None else errors[k]
    return f"{values[k]:.4g}" + (f" +- {spread:.2g}" if spread > 0 else "")


class _FitModel(Result):
    """Bins with the model of their fit."""

    workspace: dict[str, Any]

    def write_datacard(self, path: PathName, measurement: str | None = None) -> Path:
        """Writes the workspace for CMS Combine. See the function of this name."""
        from ._datacard import write_datacard

        chosen = measurement or self.report.get("measurement")
        return write_datacard(self._for_combine(), path, chosen)

    def _for_combine(self) -> dict[str, Any]:
        return self.workspace

    def _channel(self, name: str | None) -> Report | None:
        """The named channel, or the only one."""
        channels: list[Report] = self.report.channels
        names = [channel.name for channel in channels]
        if name is None:
            return channels[0] if len(channels) == 1 else None
        if name not in names:
            raise failure(f"there is no channel '{name}'; there are {', '.join(names)}")
        return channels[names.index(name)]

    def _errors(self) -> list[tuple[str, str]]:
        report = self.report
        spreads = report.get("sigma_error")
        rows = [
            (f"sigma({name})", _with_error(report.sigma, spreads, k))
            for k, name in enumerate(report.interest)
        ]
        rows.append(("in-sample", ", ".join(map(brief, report.sigma_in_sample))))
        return rows + [
            (b.name, ", ".join(map(brief, b.sigma))) for b in report.baselines
        ]


class Design(_FitModel):
    """The result of `design`. The fields of its `report` are attributes too.

    `sigma` has the error to expect on each parameter of `interest`, from
    simulated events that did not choose the bins.
    """

    def __init__(self, handle: Handle) -> None:
        self._handle: Handle | None = handle
        self.report = delivered(call("sq_design_report", handle))

    def _live(self) -> Handle:
        if self._handle is None:
            raise failure("this needs more of a design than its pickle keeps")
        return self._handle

    @functools.cached_property
    def rule(self) -> Rule:
        """The bins as a rule, which takes the features as they are."""
        return Rule(call("sq_design_rule", self._live()))

    @functools.cached_property
    def rules(self) -> dict[str, Rule]:
        """The rule of each channel, to be applied to that channel's rows."""
        names = [channel.name for channel in self.report.channels]
        return {n: Rule(call("sq_design_channel_rule", self._live(), n)) for n in names}

    @property
    def edges(self) -> list[Floats] | None:
        """For one channel of edges or a grid, the inner edges of each feature."""
        if self.report.edges is None:
            return None
        counts = self.report.edge_counts
        return [
            row[:n].copy() for row, n in zip(self.report.edges, counts, strict=True)
        ]

    @functools.cached_property
    def workspace(self) -> dict[str, Any]:  # type: ignore[override]
        """The fit's model, with Asimov data, for `pyhf.Workspace` or cabinetry."""
        return dict(json.loads(text_of("sq_design_workspace", self._live())))

    def _for_combine(self) -> dict[str, Any]:
        """The `sigmas` tell pyhf what Combine works out for itself."""
        workspace = copy.deepcopy(self.workspace)
        for measurement in workspace["measurements"]:
            for setting in measurement["config"]["parameters"]:
                setting.pop("sigmas", None)
        return workspace

    def hist_axes(self) -> list[Any]:
        """The bins as axes for `hist.Hist(*axes)`. See `Rule.hist_axes`."""
        return self.rule.hist_axes()

    def compare(self, other: "Design") -> Report:
        """The ratio of these errors to those of another design of the same rows."""
        return delivered(call("sq_design_compare", self._live(), other._live()))

    def plot(self, ax: "Axes | None" = None, channel: str | None = None) -> "Axes":
        """Draws the yields against one feature, or the bins in the plane of several.

        For several channels, it draws the yields of them all unless one is named.
        """
        from ._plots import plot_picture, plot_yields

        chosen = self._channel(channel)
        if chosen is not None and chosen.picture is not None:
            return plot_picture(chosen, ax)
        channels = self.report.channels if chosen is None else [chosen]
        return plot_yields(channels, self.report.samples, ax, on_feature=bool(chosen))

    def plot_yields(self, ax: "Axes | None" = None) -> "Axes":
        """Draws the yields against the number of the bin, for any shape."""
        from ._plots import plot_yields

        return plot_yields(self.report.channels, self.report.samples, ax)

    def _summary(self) -> tuple[str, list[tuple[str, str]]]:
        report = self.report
        bins = [
            (f"bin {k}", f"{condition}: signal {s:.4g}, background {b:.4g}")
            for k, (condition, s, b) in enumerate(
                zip(report.conditions, report.signal, report.background, strict=True)
            )
        ]
        title = f"{report.n_bins} bins on {', '.join(report.on)} ({report.shape})"
        samples = [
            (f"sample {sample.name}", f"{total:.4g} events, from {rows} rows")
            for sample, total, rows in zip(
                report.samples, report.yields.sum(0), report.sample_rows, strict=True
            )
        ]
        return title, self._errors() + self._reach() + samples + bins

    def _reach(self) -> list[tuple[str, str]]:
        report, rows = self.report, []
        sources = "data statistics", "simulation's size", *report.parameter_names
        for k, name in enumerate(report.interest):
            if np.isfinite(significance := report.significance[k]):
                rows.append((f"significance({name})", f"{significance:.3g} sigma"))
            if np.isfinite(limit := report.limit[k]):
                rows.append((f"limit({name})", f"{limit:.3g} at 95% CL"))
            own = report.data_share[k], report.simulation_share[k]
            shares = zip((*own, *report.systematic_shares[k]), sources, strict=True)
            largest = sorted((s for s in shares if s[0] >= 0.005), reverse=True)[:5]
            text = ", ".join(f"{share:.0%} {source}" for share, source in largest)
            rows += [(f"variance({name})", text)] if text else []
        return rows

    def __getstate__(self) -> dict[str, Any]:
        for name in ("rule", "rules", "workspace"):
            with contextlib.suppress(Error):
                getattr(self, name)
        return self.__dict__ | {"_handle": None}


def _inner_edges(edges: Any) -> Floats:
    """A grid's lists get a NaN between them, as the library takes them."""
    if isinstance(edges, Mapping):
        raise failure("`edges` takes a list for each feature, in the order of `on`")
    nested = np.iterable(edges) and any(np.ndim(item) > 0 for item in edges)
    lists = [real(own, "edges").ravel() for own in (edges if nested else [edges])]
    if any(np.isnan(own).any() for own in lists):
        raise failure("edges must be finite")
    return np.concatenate([np.append(own, np.nan) for own in lists])[:-1]


def _most_bins(bins: int | None) -> int:
    if np.iterable(bins):
        raise failure(
            "`bins` is a number; `design` judges given inner edges as `edges`",
            "wrong_type",
        )
    if bins == 0:
        raise failure("bins must be at least 1; leave it out for the library's choice")
    return 0 if bins is None else bins


@collective
def design(
    analysis: Mapping[str, Any] | PathName | Sums,
    on: Sequence[str] | str | None = None,
    bins: int | None = None,
    *,
    edges: ArrayLike | Sequence[ArrayLike] | None = None,
    rule: Any = None,
    client: Any = None,
    comm: Any = None,
    **options: Any,
) -> Design:
    """Finds at most `bins` bins on the features `on`, for the smallest fit error.

    `analysis` is the path of a TOML file, a dict of the same keys, or Sums.
    Its `files` may be data frames, dicts of arrays, histograms, Dask
    collections, or paths of ROOT ("events.root:tree"), Parquet, HDF5, text and
    .npy files. The workers of a Dask `client` share the reading. With an mpi4py
    `comm`, each rank lists its own rows.

    Without `bins`, the library chooses how many. With inner `edges` (for a grid,
    a list for each feature), or a `rule` (a list or a Design, for several
    channels), it judges those bins instead.

    The other keywords are the options of the topic `design`, the floors and
    `channel_name`.
    """
    keywords, topics = given(options), ("design", "channel_name", *_FLOORS)
    check_topics(keywords, topics)
    if sum(value is not None for value in (bins, edges, rule)) > 1:
        raise failure("give only one of `bins`, `edges` and `rule`")
    most_bins = _most_bins(bins)
    if isinstance(rule, Design):
        rule = [rule.rules[c.name] for c in rule.channels if not c.fixed]
    rules = rules_in(
        given({"rule": list(rule.values()) if isinstance(rule, dict) else rule})
    )
    inner = None if edges is None else _inner_edges(edges)
    ranks = None if comm is None else Ranks(comm)

    if isinstance(analysis, Sums):
        if on is not None or client is not None or of_topics(keywords, *SUMS_OPTIONS):
            raise failure("`on`, `client` and how rows are kept belong to the Sums")
        sums = analysis
    else:
        if on is None and len(rules) == 1 and not rules[0].channel:
            on = rules[0].column_names
        reading = of_topics(keywords, "general", *SUMS_OPTIONS)
        if inner is not None and not np.isnan(inner).any():
            reading.setdefault("exact_edges", inner)
        sums = Sums(analysis, on, client=client, **reading)

    def create(function: str, *arguments: object) -> Any:
        with options_of(keywords, *topics) as handle:
            if ranks:
                ranks.join(handle)
            return call(function, *arguments, handle)

    if rules:
        handles = [given_rule._handle for given_rule in rules]
        found = create("sq_design_from_rule", sums._handle, handles, len(handles))
    elif inner is not None:
        found = create("sq_design_from_edges", sums._handle, inner, len(inner))
    else:
        found = create("sq_design_create", sums._handle, most_bins)
    while (again := call("sq_design_next_pass", found)) is not None:
        sums._read_again(again)
        found = create("sq_design_resume", found, again)
    return Design(found)


class Rebinning(_FitModel):
    """The result of `rebin`. The fields of its `report` are attributes too.

    `workspace` has the merged bins. `sigma` is in-sample unless a `validation`
    workspace was given.
    """

    def __init__(self, report: Report) -> None:
        self.workspace = json.loads(report.workspace)
        self.report = with_warnings(report.design)

    @property
    def starts(self) -> dict[str, list[int]]:
        """For each channel, the first old bin of each new one."""
        return {name: starts.tolist() for name, starts in self.report.starts.items()}

    def plot(self, ax: "Axes | None" = None, channel: str | None = None) -> "Axes":
        """Draws the yields in the new bins, of all channels unless one is named."""
        from ._plots import plot_yields

        chosen = self._channel(channel)
        channels = self.report.channels if chosen is None else [chosen]
        return plot_yields(channels, None, ax, on_feature=chosen is not None)

    def _summary(self) -> tuple[str, list[tuple[str, str]]]:
        starts = [(name, f"starts {brief(v)}") for name, v in self.starts.items()]
        judge = "on the validation workspace" if self.validated else "in-sample"
        return f"{self.n_bins} merged bins, judged {judge}", self._errors() + starts


def _workspace_text(workspace: Mapping[str, Any] | PathName | None) -> tuple[Any, int]:
    if workspace is None:
        return None, 0
    if isinstance(workspace, Mapping):
        try:
            text = json.dumps(dict(workspace), default=lambda array: array.tolist())
        except (AttributeError, TypeError, ValueError, RecursionError) as cause:
            raise failure(f"the workspace cannot be written as JSON: {cause}") from None
        return text.encode(), len(text)
    try:
        with Path(workspace).open("rb") as file:
            # One byte more is enough for the library to refuse it.
            data = file.read(CONSTANTS["MAX_WORKSPACE_BYTES"] + 1)
    except OSError as cause:
        raise failure(
            f"cannot read {workspace}: {cause.strerror}", "io_error"
        ) from None
    return data, len(data)


def rebin(
    workspace: Mapping[str, Any] | PathName,
    bins: int | None = None,
    *,
    validation: Mapping[str, Any] | PathName | None = None,
    **options: Any,
) -> Rebinning:
    """Merges the bins of a pyhf workspace, into at most `bins` for each channel.

    Workspaces are dicts, or paths of JSON files. `validation` is the same model
    from other simulated events, on which the error is then judged. Takes
    `channels`, `measurement`, `interest`, `smoothing`, `sigma_tolerance` and
    the floors.
    """
    most_bins = _most_bins(bins)
    texts = *_workspace_text(workspace), *_workspace_text(validation)
    topics = "channels", "measurement", "interest", "smoothing", "sigma_tolerance"
    with options_of(given(options), *topics, *_FLOORS[1:]) as handle:
        report = call("sq_rebin", *texts, most_bins, handle)
    return Rebinning(Report(report))
