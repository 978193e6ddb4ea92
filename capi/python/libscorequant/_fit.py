"""Bins that keep the most Fisher information."""

import functools
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Labels, integers
from ._callbacks import collective
from ._errors import Error, failure
from ._evaluate import retention_ci
from ._library import Handle, call
from ._options import options_of
from ._report import Report, Result, brief, delivered
from ._rule import Rule
from ._table import Table, prepare

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Partition(Result):
    """The result of `fit`. The fields of its `report` are attributes too.

    `retention` is that of the rows that chose the bins, and `interval()` says
    what to expect of other rows.
    """

    labels: Labels
    """The bin of each row, from 0."""

    def __init__(self, handle: Handle, table: Table) -> None:
        self._fitted: tuple[Handle, Table] | None = handle, table
        self.labels = np.empty(table.shape[0], np.int32)
        call("sq_partition_labels", handle, self.labels, len(self.labels))
        self.report = delivered(call("sq_partition_report", handle))

    def _handles(self) -> tuple[Handle, Table]:
        if self._fitted is None:
            raise failure("this needs the fitted rows, which a pickle does not keep")
        return self._fitted

    @functools.cached_property
    def rule(self) -> Rule:
        """The rule that predicts `labels`. There is none after `free_labels`."""
        return Rule(call("sq_partition_rule", self._handles()[0]))

    def interval(self, level: float = 0.95, **options: Any) -> Report:
        """A cross-fitted interval on the rule's retention, at the cost of five fits.

        Quote `corrected_estimate`, `lower` and `upper` if `status` is "ok".
        """
        table, rule = self._handles()[1], self.rule
        return retention_ci(
            table, self.labels, bins=self.n_bins, level=level, rule=rule, **options
        )

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draws the fitted rows' first two scores, coloured by their bins."""
        from ._plots import plot_rows

        scores = self._handles()[1].rows()[0]
        return plot_rows(scores, self.column_names, self.labels, ax)

    def _summary(self) -> tuple[str, list[tuple[str, str]]]:
        shown = (
            *("criterion", "retention", "signal_retention", "information_kind"),
            *("column_names", "sigma_unbinned", "sigma_binned", "bin_counts"),
            *("bin_edges", "stop_reason"),
        )
        rows = [(name, brief(self.report.get(name))) for name in shown]
        title = (
            f"{self.n_bins} bins, judged on the {len(self.labels)} rows that chose them"
        )
        return title, [row for row in rows if row[1]]

    def __getstate__(self) -> dict[str, Any]:
        state = self.__dict__ | {"_fitted": None}
        try:
            return state | {"rule": self.rule}
        except Error:
            return state


@collective
def fit(
    scores: Any, bins: int, *, weights: ArrayLike | str | None = None, **options: Any
) -> Partition:
    """Finds the `bins` bins that keep the most information. Ctrl-C stops it.

    `scores` is a Table, or rows with the keywords of one. Takes the options of
    the topics `criterion`, `fit` and `evaluate`.

    >>> fit(frame, 8, weights="w", criterion="profiled", interest="mass")
    """
    table, keywords = prepare(scores, {**options, "weights": weights})
    with options_of(keywords, "table", "criterion", "fit", "evaluate") as handle:
        partition = call("sq_partition_create", table._handle, bins, handle)
    return Partition(partition, table)


@collective
def sweep(
    training: Table,
    held_out: Table,
    bins: Iterable[int],
    *,
    level: float = 0.95,
    **options: Any,
) -> Report:
    """Fits each number of `bins` on `training`, and evaluates it on `held_out`.

    Names the smallest that reaches `target_retention`. Takes the options of the
    topics `criterion`, `fit` and `sweep`.

    >>> sweep(*table.split(0.5), range(3, 13), target_retention=0.95)
    """
    counts = integers(list(bins), "bins")
    held_out, _ = prepare(held_out, options)
    training, keywords = prepare(training, options)
    with options_of(keywords, "table", "criterion", "fit", "sweep") as handle:
        tables = training._handle, held_out._handle
        return delivered(call("sq_sweep", *tables, counts, len(counts), level, handle))
