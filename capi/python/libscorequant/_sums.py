"""The sums of an analysis, which are filled in one pass and add over processes."""

import ctypes
import functools
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ._analysis import Analysis, create_analysis
from ._arrays import Array, strided, text_of_value
from ._callbacks import showing
from ._columns import find_columns, listed, names_of
from ._dask import Job, gather, goes_to_dask, is_collection
from ._errors import Error, failure
from ._files import Histogram, opened, read_batches
from ._library import Handle, call
from ._options import Keywords, given, of_topics, options_of
from ._readers import Reader
from ._report import Report
from ._table import match_classes

SUMS_OPTIONS = ("exact_edges", "kept_rows")
# More than the library takes, so that it refuses them.
_MOST_CLASSES_LISTED = 10_000


class _Source(NamedTuple):
    name: str
    files: list[str]
    numbers: list[str]
    texts: list[str]

    def codes_of(self, sums: Handle, column: str, cells: list[str]) -> Array:
        codes = np.empty(len(cells), np.int32)
        call("sq_sums_text_codes", sums, self.name, column, cells, len(cells), codes)
        return codes

    def find_columns(self, sums: Handle, names: list[str], owner: str) -> list[str]:
        """The library sees all the `names`, since it looks for forgotten weights."""
        found = find_columns(wanted := self.numbers + self.texts, names, owner)
        header = wanted + [name for name in names if name not in found]
        no_rows = strided(np.empty((0, len(header))))
        call("sq_sums_add", sums, self.name, *no_rows, header, None)
        return found


def _class_text(text: str) -> str:
    """In a text file, 1, 1.0 and 1.000e+00 are one class."""
    text = text.strip()
    is_number = re.fullmatch(r"[-+]?\d+\.?\d*(e[-+]?\d+)?", text)
    return text_of_value(float(text)) if is_number and not text.isdigit() else text


def _classes_in(column: str, name: str, item: Any, rows: range | None) -> set[str]:
    found: set[str] = set()
    with opened(name, item) as table:
        if isinstance(table, Histogram):
            raise failure(f"{name} is a histogram, which has no classes")
        chosen = find_columns([column], table.names, name)
        for _, ((texts, _),) in read_batches(table, [], chosen, rows):
            found.update(map(_class_text, texts))
            if found & {"", "NA", "nan", "NaN"}:
                raise failure(f"a row of {name} has no '{column}'", "invalid_data")
            if len(found) > _MOST_CLASSES_LISTED:
                break
    return found


def _union(sets: list[set[str]]) -> set[str]:
    return set().union(*sets)


def _add_rows(
    sums: Handle, source: _Source, table: Reader, rows: range | None, keywords: Keywords
) -> None:
    wanted = source.numbers + source.texts
    found = source.find_columns(sums, table.names, table.name)
    numbers, texts = found[: len(source.numbers)], found[len(source.numbers) :]
    done, length = rows.start if rows else 0, table.length(found)
    with showing(keywords.get("progress")) as progress:
        for columns, coded in read_batches(table, numbers, texts, rows):
            progress(f"reading {table.name}", done / length if length else 0.0)
            for name, (distinct, places) in zip(source.texts, coded, strict=True):
                columns.append(source.codes_of(sums, name, distinct)[places])
            values = np.stack(columns, dtype=np.float64).T
            batch = {**keywords, "row_offset": done, "progress": False}
            with options_of(batch) as handle:
                call("sq_sums_add", sums, source.name, *strided(values), wanted, handle)
            done += len(values)


def _add(
    sums: Handle,
    source: _Source,
    keywords: Keywords,
    name: str,
    item: Any,
    rows: range | None = None,
) -> None:
    with opened(name, item) as table:
        try:
            if isinstance(table, Histogram):
                bins = len(table.yields)
                call("sq_sums_add_histogram", sums, source.name, *table, bins)
            else:
                _add_rows(sums, source, table, rows, keywords)
        except Error as error:
            # The library knows the source, and not which of its files this is.
            message = str(error).replace(f" of '{source.name}' ", f" of '{name}' ")
            error.args = (message,)
            raise


def _bytes_of(sums: Handle) -> bytes:
    size = ctypes.c_int64()
    call("sq_sums_to_bytes", sums, None, 0, size)
    data = np.empty(size.value, np.uint8)
    call("sq_sums_to_bytes", sums, data, len(data), size)
    return data.tobytes()


class _Recipe:
    """What another process needs to make the same sums."""

    def __init__(self, keys: Keywords, options: Keywords) -> None:
        self.keys, self.options = keys, options

    def sums(self, *parts: bytes) -> Handle:
        with options_of(self.options, *SUMS_OPTIONS) as handle:
            sums: Handle = call("sq_sums_create", create_analysis(self.keys), handle)
        for part in parts:
            call("sq_sums_merge_bytes", sums, part, len(part))
        return sums

    def filled(self, empty: bytes, source: _Source, *partition: Any) -> bytes:
        _add(sums := self.sums(empty), source, {}, *partition)
        return _bytes_of(sums)

    def merged(self, parts: list[bytes]) -> bytes:
        return _bytes_of(self.sums(*parts))


class Sums:
    """All that `design` needs from the rows of an analysis.

    The tables in its `files` are read at once, on the workers of a Dask `client`
    if one is given. Samples without `files` get their rows through `add`. One
    pass then serves many designs, and sums from other processes can be merged,
    since they pickle. Takes `exact_edges`, `kept_rows` and `unweighted`.
    """

    def __init__(
        self,
        analysis: Any,
        on: Sequence[str] | str | None = None,
        *,
        client: Any = None,
        **options: Any,
    ) -> None:
        described, self._keywords = Analysis(analysis, on), given(options)
        self._items, self._client, keys = described.items, client, described.keys
        if "class" in keys:
            self._find_classes(keys)
        kept = of_topics(self._keywords, "unweighted", *SUMS_OPTIONS)
        self._recipe = _Recipe(keys, kept)
        self._sources = {}
        for source in Report(call("sq_analysis_report", create_analysis(keys))).sources:
            texts = source.text_columns
            numbers = [name for name in source.columns if name not in texts]
            self._sources[source.name] = _Source(
                source.name, source.files, numbers, texts
            )
        self._handle = self._recipe.sums()
        self._check_tables()
        self._read(self._handle)
        # Whether every row can be read again.
        self._repeatable = True

    def _run(self, jobs: list[Job], merge: Any) -> list[Any]:
        """The merged result of those jobs that go to Dask, if there are any."""
        remote = [job for job in jobs if goes_to_dask(job.item, self._client)]
        return [gather(remote, merge, self._client)] if remote else []

    def _find_classes(self, keys: Keywords) -> None:
        """Completes the short form with the classes in its column."""
        work = functools.partial(_classes_in, keys["class"])
        jobs = [
            Job(n, self._items[n], [keys["class"]], work) for n in keys.get("files", [])
        ]
        found = self._run(jobs, _union) + [
            work(job.name, job.item, None)
            for job in jobs
            if not goes_to_dask(job.item, self._client)
        ]
        cells = sorted(_union(found))
        for key in {"class_names", "signal_class"} & keys.keys():
            values = np.atleast_1d(np.array(keys[key], object))
            keys[key] = [text_of_value(value) for value in values]
        if cells:
            matched = match_classes(cells, class_names=keys.get("class_names"))
            keys["class_names"] = matched.class_names

    def _check_tables(self) -> None:
        """Finds a missing column or a forgotten weight before any long read."""
        for source in self._sources.values():
            for name in source.files[:1]:
                if is_collection(item := self._items[name]):
                    if names := names_of(item):
                        source.find_columns(self._handle, names, name)
                    continue
                with opened(name, item) as table:
                    if isinstance(table, Reader):
                        source.find_columns(self._handle, table.names, name)

    def _read(self, sums: Handle) -> None:
        """Adds every file to empty sums."""
        empty, jobs = _bytes_of(sums), []
        keywords = {n: v for n, v in self._keywords.items() if n not in SUMS_OPTIONS}
        for source in self._sources.values():
            work = functools.partial(self._recipe.filled, empty, source)
            for name in source.files:
                item = self._items[name]
                jobs.append(Job(name, item, source.numbers + source.texts, work))
                if not goes_to_dask(item, self._client):
                    _add(sums, source, keywords, name, item)
        for part in self._run(jobs, self._recipe.merged):
            call("sq_sums_merge_bytes", sums, part, len(part))

    def _read_again(self, sums: Handle) -> None:
        if not self._repeatable:
            raise failure(
                "these bins need a second pass over the rows, which is impossible "
                "for sums that were added to, merged or pickled; raise `kept_rows`, "
                "or list the tables in `files`"
            )
        self._read(sums)

    def add(self, source: str, rows: Any) -> None:
        """Adds a table, a path or a histogram to a sample that has no `files`.

        `source` is the sample's name, or "rows" in the short form. A failure
        adds nothing.
        """
        if source not in self._sources:
            known = listed(list(self._sources))
            raise failure(f"there is no source '{source}'; there are {known}")
        item = rows.__fspath__() if hasattr(rows, "__fspath__") else rows
        name = item if isinstance(item, str) else source
        keywords = {n: v for n, v in self._keywords.items() if n not in SUMS_OPTIONS}
        _add(part := self._recipe.sums(), self._sources[source], keywords, name, item)
        call("sq_sums_merge", self._handle, part)
        self._repeatable = False

    def merge(self, other: "Sums") -> None:
        """Adds what `other` holds. Its analysis is the same, or lacks some samples."""
        call("sq_sums_merge", self._handle, other._handle)
        self._repeatable = False

    def __getstate__(self) -> dict[str, Any]:
        state = {"_recipe": self._recipe, "_sources": self._sources, "_keywords": {}}
        return state | {"_repeatable": False, "_handle": _bytes_of(self._handle)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        self._handle = self._recipe.sums(state["_handle"])
