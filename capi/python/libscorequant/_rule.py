"""Rules, which give future rows their bins."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeAlias

import numpy as np

from ._arrays import Array, Floats, Labels, matrix, strided
from ._callbacks import collective
from ._columns import as_named, match_names, names_of
from ._errors import failure, import_extra
from ._library import Handle, call, text_of
from ._options import Keywords, given, options_of
from ._report import Report, Result, brief
from ._scores import Transform
from ._table import Table, choose_columns, transform_for

if TYPE_CHECKING:
    from matplotlib.axes import Axes

PathName: TypeAlias = str | os.PathLike[str]


class Rule(Result):
    """What gives rows their bins: the `rule` of a fit or a design, or a loaded one.

    The fields of its `report` are attributes too. Rules can be pickled.
    """

    def __init__(self, handle: Handle) -> None:
        self._handle = handle
        self.report = Report(call("sq_rule_report", handle))

    @classmethod
    def load(cls, path: PathName) -> Self:
        """Reads a rule saved in any language, or a `.sqz` of the original library."""
        if Path(path).is_file():
            with open(path, "rb") as file:
                archive = file.read(2) == b"PK"
            if archive:
                from ._sqz import load_sqz

                return load_sqz(Path(path), cls.from_json)
        return cls(call("sq_rule_load", os.fspath(path)))

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """The inverse of `to_json`."""
        data = text.encode() if isinstance(text, str) else text
        return cls(call("sq_rule_from_json", data, len(data)))

    def save(self, path: PathName) -> None:
        """Writes JSON. The file is replaced whole, or left as it was."""
        call("sq_rule_save", self._handle, os.fspath(path))

    def to_json(self) -> str:
        """The text that `save` writes."""
        return text_of("sq_rule_to_json", self._handle)

    def export(self, name: str) -> str:
        """A C header that predicts the bins. Its identifiers start with `name`."""
        return str(Report(call("sq_rule_export", self._handle, name)).source)

    @property
    def transform(self) -> Transform | None:
        """The recipe for the rule's scores, if it was fitted with one."""
        if self.report.transform is None:
            return None
        return Transform._of(call("sq_rule_transform", self._handle))

    @property
    def edges(self) -> list[Floats] | None:
        """For edges or a grid, the inner edges of each feature."""
        if self.kind != "grid":
            return None
        ends = np.cumsum(self.report.edge_counts).astype(int)
        return np.split(np.ravel(self.report.edges), ends[:-1])

    def _inputs(
        self, rows: Any, columns: Sequence[str] | str | None, keywords: Keywords
    ) -> Array:
        rows = as_named(rows, self)
        if (names := names_of(rows)) is None:
            if columns is not None:
                raise failure("`columns` chooses by name, but these rows have no names")
            return matrix(rows, "the rows", single=True)
        if columns is None and (transform := transform_for(names, self)):
            return transform(rows)
        values, names = choose_columns(rows, names, columns, self)
        if columns is not None and self.kind != "affine":
            # A varied feature stands in for the rule's, in its place.
            places = match_names(names, self.column_names)
            if all(place in (None, k) for k, place in enumerate(places)):
                names = self.column_names
        keywords.setdefault("column_names", names)
        return matrix(values, "the rows", single=True)

    @collective
    def predict(
        self, rows: Any, *, columns: Sequence[str] | str | None = None, **options: Any
    ) -> Labels:
        """The bin of each row, from 0.

        `rows` is a Table, an array in the order of the rule's columns, or a
        table with their names, or with those of its transform's inputs. For a
        rule on features, `columns` may name others, such as varied ones. The
        rule of a channel gives every row a bin, so pass only that channel's.
        """
        keywords = given(options)
        if not isinstance(rows, Table):
            rows = self._inputs(rows, columns, keywords)
        labels = np.empty(rows.shape[0], np.int32)
        with options_of(keywords, "column_names") as handle:
            own = self._handle
            if isinstance(rows, Table):
                call("sq_rule_labels", own, rows._handle, handle, labels, len(labels))
            elif rows.dtype == np.float32:
                call("sq_rule_predict_float", own, *strided(rows), handle, labels)
            else:
                call("sq_rule_predict", own, *strided(rows), handle, labels)
        return labels

    def hist_axes(self) -> list[Any]:
        """The bins as axes for `hist.Hist(*axes)`.

        Edges and grids have an axis for each feature, whose outer edges are
        infinite. Other rules have one axis, "bin", for the result of `predict`.
        """
        axis = import_extra("hist", "making axes").axis
        if self.edges is None:
            return [axis.Integer(0, self.n_bins, name="bin", flow=False)]
        return [
            axis.Variable([-np.inf, *edges, np.inf], name=name, flow=False)
            for name, edges in zip(self.column_names, self.edges, strict=True)
        ]

    def plot(self, rows: Any, ax: "Axes | None" = None) -> "Axes":
        """Draws the first two columns of some rows, coloured by their bins."""
        from ._plots import plot_rows

        keywords: Keywords = {}
        if isinstance(rows, Table):
            values, names = rows.rows()[0], rows.column_names
        else:
            values = self._inputs(rows, None, keywords)
            names = keywords.get("column_names", self.column_names)
        return plot_rows(values, names, self.predict(rows), ax)

    def _summary(self) -> tuple[str, list[tuple[str, str]]]:
        rows = [("columns", brief(self.column_names) or str(self.n_columns))]
        rows += [("criterion", self.criterion)] if self.criterion else []
        rows += [("only for rows of", self.channel)] if self.channel else []
        conditions = self.report.get("conditions") or []
        rows += [(f"bin {k}", text) for k, text in enumerate(conditions)]
        return f"Rule of {self.n_bins} bins ({self.kind})", rows

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rule) and self.to_json() == other.to_json()

    def __hash__(self) -> int:
        return hash(self.to_json())

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).from_json, (self.to_json(),)
