"""Tables of weighted scores."""

import functools
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import (
    Array,
    Floats,
    as_array,
    distinct_texts,
    matrix,
    strided,
    text_of_value,
    vector,
)
from ._callbacks import Callbacks, OnRanks, Ranks, collective
from ._columns import (
    as_named,
    column,
    find_columns,
    has_columns,
    names_of,
    refuse_unlikely_scores,
    stacked,
)
from ._errors import failure
from ._library import Handle, call
from ._options import Keywords, given, of_topics, options_of, rules_in, topic_of
from ._report import Report, Result, delivered
from ._scores import Transform, inputs_of

_ARGUMENTS_OF_TABLE = ("weights", "columns", "transform", "provider", "comm")


def match_classes(values: Iterable[object], **options: Any) -> Report:
    """Numbers the distinct values of a class column, as a Table would.

    Takes `class_names`, `input_names` and `rule`. The report has the
    `class_names`, each value's number in `classes`, and the `class_order`.
    """
    texts, keywords = [text_of_value(value) for value in values], given(options)
    if "class_names" in keywords:
        keywords["class_names"] = [*map(text_of_value, keywords["class_names"])]
    with options_of(keywords, "class_names", "input_names") as handle:
        return Report(call("sq_match_classes", texts, len(texts), handle))


def _number_classes(keywords: Keywords, inputs: Sequence[str] | None = None) -> None:
    """Rewrites `classes` as the library's numbers, with their names and order."""
    if "classes" not in keywords:
        return
    classes = as_array(keywords["classes"], "classes")
    named = "class_names" in keywords or any(r.class_names for r in rules_in(keywords))
    if classes.dtype.kind in "biuf" and not named:
        return
    texts, codes = distinct_texts(classes, "classes")
    if "" in texts:
        row = np.argmax(codes == texts.index("")) + keywords.get("row_offset", 0)
        raise failure(f"the class of row {row} is missing", "invalid_data")
    known = of_topics(keywords, "class_names", "rule") | {"input_names": inputs}
    matched = match_classes(texts, **known)
    keywords.setdefault("class_order", matched.class_order)
    keywords.update(classes=matched.classes[codes], class_names=matched.class_names)


def choose_columns(
    rows: Any, names: list[str], columns: Sequence[str] | str | None, rule: Any
) -> tuple[Array, list[str]]:
    """The columns that were asked for, or the rule's, or else all of `names`."""
    if columns is not None:
        wanted = [columns] if isinstance(columns, str) else list(columns)
        names = find_columns(wanted, names, "the table")
    elif rule is not None and rule.column_names:
        # They stay in their order, which the library pairs with the rule's.
        found = find_columns(rule.column_names, names, "the table")
        names = [name for name in names if name in found]
    else:
        names = find_columns(names, names, "the table")
        refuse_unlikely_scores([column(rows, name) for name in names], names)
    return stacked([column(rows, name) for name in names], names), names


def transform_for(names: Sequence[str], rule: Any) -> Transform | None:
    """A rule's transform, if these are its inputs and not its scores."""
    transform: Transform | None = rule.transform if rule is not None else None
    if transform is None or has_columns(rule.column_names, names):
        return None
    return transform if has_columns(transform.input_names, names) else None


def _name_of(values: Any, rows: Any, names: list[str]) -> str | None:
    """The column that was given as an array, as in weights=frame.sf."""
    array = as_array(values, "weights or classes")
    return next((n for n in names if np.array_equal(column(rows, n), array)), None)


def _take_named(
    rows: Any, names: list[str], keywords: Keywords, unchosen: bool
) -> list[str]:
    """Replaces the names of the weights and classes. Returns the other names.

    `unchosen` says that all of those will be taken for scores.
    """
    claimed = []
    for rule in rules_in(keywords)[:1]:
        if rule.weight_column in names and not keywords.get("unweighted"):
            keywords.setdefault("weights", rule.weight_column)
    for key in ("weights", "classes"):
        name = keywords.get(key)
        if isinstance(name, str):
            (name,) = find_columns([name], names, "the table")
            keywords[key] = column(rows, name)
        elif name is not None:
            name = _name_of(name, rows, names) if unchosen and len(names) > 1 else None
        claimed.append(name)
        if key == "weights" and name is not None:
            keywords.setdefault("weight_column", name)
    return [name for name in names if name not in claimed]


class Table(Result, OnRanks):
    """Weighted scores, with a row for each event, of which the library has a copy.

    `rows` is an array in any layout, or a table with names: a pandas, Polars or
    Arrow table, or a dict of columns. There `weights` and `classes` may be
    names, and `columns` chooses the scores; by default they are those of the
    `rule`, or all the others. With a `transform`, the rows are its inputs, or
    observations that `provider(batch)` turns into those.

    With an mpi4py communicator as `comm`, the table is the union of every
    rank's rows, and all ranks make the same calls on it.

    The other keywords are the options of the topic `table`. A function that
    takes a table also takes `rows`, with all these keywords.
    """

    _handle: Handle

    @collective
    def __init__(
        self,
        rows: Any,
        *,
        weights: ArrayLike | str | None = None,
        columns: Sequence[str] | str | None = None,
        transform: Transform | None = None,
        provider: Callable[[Floats], ArrayLike] | None = None,
        comm: Any = None,
        **options: Any,
    ) -> None:
        keywords = given({**options, "weights": weights})
        self._ranks = None if comm is None else Ranks(comm)
        if provider is not None and transform is None:
            raise failure("a provider needs a transform, whose inputs it gives")
        rule = next(iter(rules_in(keywords)), None)
        if transform is None:
            rows = as_named(rows, rule)
        if (names := names_of(rows)) is not None:
            if columns is None and provider is None:
                transform = transform or transform_for(names, rule)
                columns = (transform.input_names or None) if transform else None
            if provider is not None:
                rule = None  # Its columns are scores, and these are observations.
            unchosen = columns is None and not (rule and rule.column_names)
            names = _take_named(rows, names, keywords, unchosen)
            rows, names = choose_columns(rows, names, columns, rule)
            if transform is None:
                keywords.setdefault("column_names", names)
        elif columns is not None:
            raise failure("`columns` chooses by name, but these rows have no names")
        inputs = keywords.pop("input_names", None)
        if transform is not None:
            inputs = transform.class_names or None
        _number_classes(keywords, inputs)
        values = matrix(rows, "the rows", single=transform is None)
        masses = keywords.pop("weights", None)
        if masses is not None:
            masses = vector(masses, len(values), "weights", single=True)
        self._handle = self._create(values, masses, transform, provider, keywords)
        self._shape = len(values), transform.n_scores if transform else values.shape[1]

    def _create(
        self,
        rows: Array,
        weights: Array | None,
        transform: Transform | None,
        provider: Callable[[Floats], ArrayLike] | None,
        keywords: Keywords,
    ) -> Any:
        if weights is not None and weights.dtype != rows.dtype:
            # The library takes one precision for both, and nothing may be rounded.
            with np.errstate(over="ignore"):
                exact = np.array_equal(weights.astype(rows.dtype), weights)
            rows = rows if exact else rows.astype(np.float64)
            weights = weights.astype(rows.dtype)
        callbacks = Callbacks()
        with options_of(keywords, "table", "batch_rows", callbacks=callbacks) as handle:
            if self._ranks:
                self._ranks.join(handle)
            arguments = *strided(rows), weights, handle
            if transform is None and rows.dtype == np.float32:
                return call("sq_table_create_float", *arguments)
            if transform is None:
                return call("sq_table_create", *arguments)
            if provider is None:
                return call("sq_table_from_transform", transform._handle, *arguments)
            source = transform._handle, callbacks.batch(provider, "the provider"), None
            return call("sq_table_from_provider", *source, *arguments)

    @functools.cached_property
    def report(self) -> Report:  # type: ignore[override]
        """The table's size, names and provenance, and its closure checks."""
        return delivered(call("sq_table_report", self._handle, None))

    @property
    def shape(self) -> tuple[int, int]:
        """The rows that this process holds, and the columns."""
        return self._shape

    @property
    def transform(self) -> Transform | None:
        """The recipe that made the scores, if there was one."""
        if self.report.transform is None:
            return None
        return Transform._of(call("sq_table_transform", self._handle))

    def rows(self) -> tuple[Floats, Floats]:
        """A copy of the scores and of the weights."""
        scores, weights = np.empty(self._shape), np.empty(self._shape[0])
        call("sq_table_rows", self._handle, *strided(scores), weights)
        return scores, weights

    @collective
    def split(self, fraction: float, **options: Any) -> tuple[Self, Self]:
        """The training rows, and a random `fraction` that is held out.

        The choice depends on `seed` and the weights alone. State outside
        information and floors for the whole table: each side gets its share.
        """
        with options_of(given(options)) as handle:
            training, held_out = call("sq_table_split", self._handle, fraction, handle)
        return self._side(training), self._side(held_out)

    def _side(self, handle: Handle) -> Self:
        side = type(self).__new__(type(self))
        side._handle, side._ranks = handle, self._ranks
        rows = Report(call("sq_table_report", handle, None)).local_rows
        side._shape = rows, self._shape[1]
        return side

    def origin(self) -> NDArray[np.int64]:
        """For a side of a split, each row's place in the table that was split."""
        rows = np.empty(self._shape[0], np.int64)
        call("sq_table_origin", self._handle, rows, len(rows))
        return rows


def prepare(rows: Any, options: Keywords) -> tuple[Table, Keywords]:
    """The table of a call that takes one or makes one, and the other keywords."""
    keywords = given(options)
    if isinstance(rows, Table):
        for name in of_topics(keywords, *_ARGUMENTS_OF_TABLE):
            raise failure(
                f"`{name}` belongs to the table, and is given when it is made"
            )
        return rows, keywords
    table = Table(rows, **of_topics(keywords, "general", "table", "input_names"))
    own = (*_ARGUMENTS_OF_TABLE, "batch_rows")
    rest = {n: v for n, v in keywords.items() if n not in own}
    return table, {n: v for n, v in rest.items() if topic_of(n) != "table"}


def ratio_closure(
    ratios: Any, *, weights: ArrayLike | None = None, **options: Any
) -> Report:
    """The weighted mean of each column of density ratios, with its error.

    Each is 1 if the rows follow the ratios' denominator. Takes the options of
    the topic `table`.
    """
    rows, keywords = inputs_of(ratios, (), "ratios"), given(options)
    _number_classes(keywords)
    masses = None if weights is None else vector(weights, len(rows), "weights")
    with options_of(keywords, "table") as handle:
        return delivered(call("sq_ratio_closure", *strided(rows), masses, handle))
