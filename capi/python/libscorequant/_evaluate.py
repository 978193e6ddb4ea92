"""What given bins keep, and how far that can be trusted.

`binning` is a label from 0 for each row, a Rule, or a result that has one. A
rule brings the options that it was fitted with. `bins` counts the bins of
labels, and is by default one more than the largest.
"""

from typing import Any

import numpy as np

from ._arrays import Floats, Labels, check_length, labels_and_count, matrix, strided
from ._callbacks import collective
from ._errors import failure
from ._library import Handle, call
from ._options import Keywords, given, options_of, rules_in
from ._report import Report, Result, delivered
from ._rule import Rule
from ._table import Table, prepare

EVALUATION_TOPICS = (
    *("table", "criterion", "evaluate"),
    *("fractions", "yields", "dependent_component", "input_names"),
)


def _rule_of(binning: Any) -> Rule | None:
    return rules_in({"rule": binning})[0] if isinstance(binning, Result) else None


def _labelled(
    scores: Any, binning: Any, bins: int | None, options: Keywords
) -> tuple[Table, Labels, int, Keywords]:
    if (rule := _rule_of(binning)) is None:
        table, keywords = prepare(scores, options)
        return table, *labels_and_count(binning, bins), keywords
    table, keywords = prepare(scores, {**options, "rule": rule})
    return table, rule.predict(table), rule.n_bins, keywords


def _report_on_labels(
    function: str,
    job: tuple[Table, Labels, int, Keywords],
    topics: tuple[str, ...],
    *more: object,
) -> Report:
    table, labels, bins, keywords = job
    with options_of(keywords, "table", *topics) as handle:
        report = call(function, table._handle, labels, len(labels), bins, *more, handle)
    return delivered(report)


@collective
def information_report(
    scores: Any, binning: Any, *, bins: int | None = None, **options: Any
) -> Report:
    """The `retention`, `fisher_binned` and more of labels, or of a rule's labels.

    Takes the options of the topics `criterion` and `evaluate`.
    """
    job = _labelled(scores, binning, bins, options)
    return _report_on_labels("sq_information_report", job, ("criterion", "evaluate"))


@collective
def fractional_information_report(scores: Any, shares: Any, **options: Any) -> Report:
    """The same for rows that are shared among bins. Each row of `shares` sums to 1."""
    table, keywords = prepare(scores, options)
    rows = strided(matrix(shares, "shares"))
    with options_of(keywords, "table", "criterion", "evaluate") as handle:
        report = call("sq_fractional_information_report", table._handle, *rows, handle)
    return delivered(report)


@collective
def efficient_scores(scores: Any, interest: Any, **options: Any) -> Floats:
    """Each score of `interest`, less its regression on the nuisance scores."""
    table, keywords = prepare(scores, {**options, "interest": interest})
    efficient = np.empty((table.shape[0], np.size(interest)))
    with options_of(keywords, "table", "criterion") as handle:
        call("sq_efficient_scores", table._handle, handle, *strided(efficient))
    return efficient


@collective
def retention_ci(
    scores: Any,
    binning: Any,
    *,
    level: float = 0.95,
    bins: int | None = None,
    **options: Any,
) -> Report:
    """An interval on the retention of labels or a rule that these rows did not choose.

    Quote `lower` and `upper`. Where there are none, `status` says why. Takes
    `fitted_labels` and the options of the topic `criterion`.
    """
    job = _labelled(scores, binning, bins, options)
    topics = "criterion", "fitted_labels"
    return _report_on_labels("sq_retention_ci", job, topics, level)


def truth_of(truth: Any, table: Table) -> Handle | None:
    """Plain true scores are exact, and have the weights of `table`."""
    if truth is None or isinstance(truth, Table):
        return None if truth is None else truth._handle
    about = Report(call("sq_table_report", table._handle, None))
    alike = {"model": about.model, "weight_kind": about.weight_kind, "batch": True}
    alike["comm"] = table._ranks and table._ranks.comm
    weights = table.rows()[1]
    return Table(truth, weights=weights, provenance="exact", **alike)._handle


@collective
def evaluate(
    scores: Any,
    binning: Any,
    *,
    truth: Any = None,
    level: float = 0.95,
    bins: int | None = None,
    **options: Any,
) -> Report:
    """The reports `information` and `interval` of labels or a rule on held-out rows.

    `truth` has the same rows' true scores, and adds `delivered` and `gap`.
    Classes, with `fractions` or `yields`, add `class_information`. Takes the
    options of the topics `criterion` and `evaluate`.
    """
    if (rule := _rule_of(binning)) is None:
        job = _labelled(scores, binning, bins, options)
        more = truth_of(truth, job[0]), level
        return _report_on_labels("sq_labels_evaluate", job, EVALUATION_TOPICS, *more)
    table, keywords = prepare(scores, {**options, "rule": rule})
    arguments = rule._handle, table._handle, truth_of(truth, table), level
    with options_of(keywords, *EVALUATION_TOPICS) as handle:
        return delivered(call("sq_rule_evaluate", *arguments, handle))


@collective
def compare(
    scores: Any,
    a: Any,
    b: Any,
    *,
    level: float = 0.95,
    bins_a: int | None = None,
    bins_b: int | None = None,
    **options: Any,
) -> Report:
    """A paired interval on the retention of `a` minus that of `b`, and a `verdict`.

    Each is labels or a rule. Takes `fitted_labels` and the options
    of the topic `criterion`.
    """
    first, second = _rule_of(a), _rule_of(b)
    if rules := [rule for rule in (first, second) if rule is not None]:
        options["rule"] = rules
    table, keywords = prepare(scores, options)
    arguments: tuple[object, ...]
    if first is not None and second is not None:
        function = "sq_rule_compare"
        arguments = first._handle, second._handle, table._handle
    else:
        a, bins_a = (first.predict(table), first.n_bins) if first else (a, bins_a)
        b, bins_b = (second.predict(table), second.n_bins) if second else (b, bins_b)
        a, bins_a = labels_and_count(a, bins_a, "a")
        b, bins_b = labels_and_count(b, bins_b, "b")
        check_length(b, len(a), "b")
        function = "sq_labels_compare"
        arguments = table._handle, a, b, len(a), bins_a, bins_b
    with options_of(keywords, "table", "criterion", "fitted_labels") as handle:
        return delivered(call(function, *arguments, level, handle))


@collective
def templates(
    scores: Any, binning: Any, *, bins: int | None = None, **options: Any
) -> Report:
    """The sums of w and of w^2 for each bin and class, and a `pyhf_workspace`.

    Takes the options of the topic `templates`.
    """
    job = _labelled(scores, binning, bins, options)
    return _report_on_labels("sq_templates_report", job, ("templates",))


@collective
def certify_labels(
    scores: Any, binning: Any, *, bins: int | None = None, **options: Any
) -> Report:
    """Whether moving one row can improve the labels, as `exchange_stable`.

    Takes `gain_tolerance` and the options of the topic `criterion`.
    """
    job = _labelled(scores, binning, bins, options)
    return _report_on_labels("sq_certify_labels", job, ("criterion", "gain_tolerance"))


@collective
def certify_ceiling(scores: Any, bins: int, **options: Any) -> Report:
    """A `ceiling` on the profiled retention of any bins, for one of `interest`."""
    table, keywords = prepare(scores, options)
    with options_of(keywords, "table", "criterion") as handle:
        return delivered(call("sq_certify_ceiling", table._handle, bins, handle))


@collective
def certify_optimum(scores: Any, bins: int, **options: Any) -> Report:
    """The best `labels` of a small table, by branch and bound within `max_nodes`."""
    table, keywords = prepare(scores, options)
    with options_of(keywords, "table", "criterion", "fit", "certify") as handle:
        return delivered(call("sq_certify_optimum", table._handle, bins, handle))


class Accumulator:
    """Sums over a sample that does not fit in memory.

    `binning` is a rule, or the number of bins of labels. `add` each batch, and
    ask for the `information_report` or the `templates`. An interval needs a
    second pass: `rewind`, add the same batches again, and `evaluate`. The
    keywords are those of `evaluate` and `templates`.
    """

    def __init__(self, binning: Any, **options: Any) -> None:
        self._rule = rule = _rule_of(binning)
        bins, source = (rule.n_bins, rule._handle) if rule else (binning, None)
        with options_of(given(options), "templates", *EVALUATION_TOPICS[1:]) as handle:
            self._handle = call("sq_accumulator_create", bins, source, handle)

    @collective
    def add(
        self, batch: Any, labels: Any = None, *, truth: Any = None, **options: Any
    ) -> None:
        """Adds a Table, or rows with the keywords of one. A failure adds nothing."""
        if not isinstance(batch, Table):
            batch = Table(batch, batch=True, rule=self._rule, **options)
        elif options:
            raise failure("the keywords belong to the table, and are given to that")
        bins = None if labels is None else labels_and_count(labels, 0)[0]
        more = bins, 0 if bins is None else len(bins), truth_of(truth, batch)
        call("sq_accumulator_add", self._handle, batch._handle, *more)

    def merge(self, other: "Accumulator") -> None:
        """Adds the first pass of another."""
        call("sq_accumulator_merge", self._handle, other._handle)

    def rewind(self) -> None:
        """Starts the second pass."""
        call("sq_accumulator_rewind", self._handle)

    def information_report(self) -> Report:
        """What the bins keep of the rows of the first pass."""
        return delivered(call("sq_accumulator_information", self._handle))

    def templates(self) -> Report:
        """The sums of w and of w^2 for each bin and class."""
        return delivered(call("sq_accumulator_templates", self._handle))

    def evaluate(self, level: float = 0.95) -> Report:
        """The reports `information` and `interval`, after the second pass."""
        return delivered(call("sq_accumulator_evaluate", self._handle, level))
