"""What an analysis may list in `files`, opened as a table or as a histogram."""

import contextlib
import os
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from ._arrays import Array, Floats, distinct_texts, vector
from ._errors import Error, failure, import_extra
from ._readers import (
    ArrayReader,
    Hdf5Reader,
    ParquetReader,
    Reader,
    RootReader,
    TextReader,
)


class Histogram(NamedTuple):
    edges: Floats
    yields: Floats
    variances: Floats | None


def _histogram(name: str, source: Any) -> Histogram:
    """From hist, boost-histogram or uproot. Flow bins reach to infinity."""
    if len(source.axes) != 1 or source.kind != "COUNT":
        raise failure(f"{name} must be a histogram of counts with one axis")
    (axis,) = source.axes
    if axis.traits.discrete or axis.traits.circular:
        raise failure(f"the axis of {name} must have edges on a line")
    edges = np.asarray(axis.edges() if callable(axis.edges) else axis.edges, float)
    if callable(axis.edges) and axis.labels():
        raise failure(f"the axis of {name} has labels in place of edges")
    below = [-np.inf] * getattr(axis.traits, "underflow", True)
    above = [np.inf] * getattr(axis.traits, "overflow", True)
    edges = np.concatenate([below, edges, above])
    yields, variances = source.values(flow=True), source.variances(flow=True)
    if variances is None:
        raise failure(
            f"{name} was filled with weights but has no variances; fill it with "
            "the storage Weight"
        )
    yields, variances = (vector(v, len(edges) - 1, name) for v in (yields, variances))
    # An axis that itself ends at infinity leaves its flow bin without width.
    if edges[0] == edges[1]:
        edges, yields, variances = edges[1:], _joined(yields), _joined(variances)
    if edges[-1] == edges[-2]:
        yields, variances = (_joined(v[::-1])[::-1].copy() for v in (yields, variances))
        edges = edges[:-1]
    return Histogram(edges, yields, variances)


def _joined(values: Floats) -> Floats:
    return np.concatenate([[values[0] + values[1]], values[2:]])


def _root_object(name: str, file: Any, part: str) -> Any:
    classes: dict[str, str] = file.classnames(cycle=False)
    trees = [
        k for k, kind in classes.items() if re.search("TTree|TNtuple|RNTuple", kind)
    ]
    choices = trees or [key for key, kind in classes.items() if kind.startswith("TH")]
    if not part and len(choices) == 1:
        (part,) = choices
    if part.partition(";")[0] not in classes:
        held = ", ".join(choices[:30]) or "no tree or histogram"
        raise failure(f"{name}: the file holds {held}; name one, as in FILE.root:NAME")
    return file[part]


def _file_and_part(name: str) -> tuple[str, str]:
    named = re.fullmatch(r"(.*?\.(?:root|h5|hdf5)):(.*)", name, re.DOTALL)
    return (named[1], named[2]) if named else (name, "")


def refuse_repeated_files(paths: Sequence[str]) -> None:
    """A file without the name of a tree stands for its only one."""
    seen: dict[str, dict[str, str]] = {}
    for path in paths:
        file, part = _file_and_part(path)
        tables = seen.setdefault(os.path.realpath(file), {})
        for other, first in tables.items():
            if other == part or not (other and part):
                raise failure(
                    f"{first} and {path} are the same file, so its rows would count twice"
                )
        tables[part] = path


def _open_path(name: str, stack: contextlib.ExitStack) -> Any:
    """The suffixes and first bytes are those of tools/cli/io/python_table.*."""
    path, part = _file_and_part(name)
    if not os.path.isfile(path):
        cause = "it is not a regular file" if os.path.exists(path) else "no such file"
        raise failure(f"cannot read {path}: {cause}", "io_error")
    file = stack.enter_context(open(path, "rb"))  # noqa: SIM115
    start = os.pread(file.fileno(), 8, 0)
    if start.startswith(b"root\0"):
        uproot = import_extra("uproot", f"reading {path}")
        folder = uproot.open(file, array_cache=None, use_threads=False)
        return _root_object(name, stack.enter_context(folder), part)
    if start.startswith(b"\x89HDF\r\n\x1a"):
        h5py = import_extra("h5py", f"reading {path}")
        group = stack.enter_context(h5py.File(path, "r"))
        if part and part not in group:
            raise failure(f"{path} has no '{part}'; it holds {', '.join(group)}")
        return group[part or "/"]
    if part:
        raise failure(f"{path} is neither a ROOT nor an HDF5 file", "bad_format")
    if start.startswith(b"PAR1\x15"):
        parquet = import_extra("pyarrow.parquet", f"reading {path}")
        # A buffer keeps pyarrow from loading the whole of a group of rows.
        return parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
    return TextReader(name, os.path.abspath(path))


def _recognised(name: str, item: Any) -> Reader | Histogram:
    package = type(item).__module__.partition(".")[0]
    if isinstance(item, Reader | Histogram):
        return item
    if hasattr(type(item), "variances"):
        return _histogram(name, item)
    if hasattr(type(item), "num_entries"):
        return RootReader(name, item)
    if package == "h5py":
        return Hdf5Reader(name, item)
    if package == "pyarrow" and hasattr(item, "iter_batches"):
        return ParquetReader(name, item)
    if package in ("uproot", "cppyy", "ROOT"):
        raise failure(f"{name} is not a tree or a histogram as uproot gives them")
    return ArrayReader(name, item)


@contextlib.contextmanager
def _blaming(name: str) -> Iterator[None]:
    """Each reader has exceptions of its own for a damaged file."""
    try:
        yield
    except (Error, ImportError, MemoryError, Warning):
        raise
    except Exception as cause:
        text = " ".join(str(cause).split())[:300]
        raise failure(f"cannot read {name}: {text}", "io_error") from cause


@contextlib.contextmanager
def opened(name: str, item: Any) -> Iterator[Reader | Histogram]:
    """`item` is a path, or an object."""
    with contextlib.ExitStack() as stack:
        with _blaming(name):
            source = _open_path(item, stack) if isinstance(item, str) else item
            table = _recognised(name, source)
        yield table


def read_batches(
    reader: Reader, numbers: Sequence[str], texts: Sequence[str], rows: range | None
) -> Iterator[tuple[list[Array], list[tuple[list[str], Array]]]]:
    """Each batch's numbers, and its texts as distinct values and their places."""
    about = [f"the column '{name}' of {reader.name}" for name in (*numbers, *texts)]
    with _blaming(reader.name):
        for batch in reader.batches(numbers, texts, rows):
            columns = list(zip(batch, about, strict=True))
            yield (
                [
                    vector(values, None, what)
                    for values, what in columns[: len(numbers)]
                ],
                [distinct_texts(*column) for column in columns[len(numbers) :]],
            )
