"""Tables with named columns: pandas, Polars, Arrow, records and dicts."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ._arrays import Array, as_array, check_length, real
from ._errors import failure
from ._library import call


def match_names(
    wanted: Sequence[str], names: Sequence[str], by_stem: bool = False
) -> list[int | None]:
    """The position of each wanted name among `names`, or None.

    Equal names pair off first, then those that differ in letter case, and then,
    with `by_stem`, those that differ by a leading "p_" or "score_".
    """
    found = np.empty(len(wanted), np.int32)
    lists = wanted, len(wanted), names, len(names)
    call("sq_match_names", *lists, by_stem, None, found)
    return [None if place < 0 else place for place in found.tolist()]


def names_of(table: Any) -> list[str] | None:
    """None for an array, and for a data frame whose columns are only numbered."""
    if hasattr(table, "collect"):
        raise failure("this table is lazy; pass table.collect()", "wrong_type")
    if isinstance(table, np.ndarray):
        names: Any = table.dtype.names
    elif isinstance(table, Mapping):
        names = table
    else:
        # A pandas column can pose as an attribute, so the class is asked.
        kinds = [k for k in ("column_names", "columns") if hasattr(type(table), k)]
        names = getattr(table, kinds[0]) if kinds else None
        if names is None and hasattr(type(table), "fields"):
            names = table.fields or None
    if names is None or not any(isinstance(name, str) for name in names):
        return None
    if not all(isinstance(name, str) for name in names):
        raise failure("only some columns of this table have text as their names")
    return list(names)


def as_named(rows: Any, rule: Any) -> Any:
    """A named Series as a table, so that its name must be the rule's."""
    series = hasattr(type(rows), "name") and len(getattr(rows, "shape", ())) == 1
    name = rows.name if series and rule is not None and rule.column_names else None
    return {name: rows} if name and isinstance(name, str) else rows


def listed(names: Sequence[str]) -> str:
    return ", ".join(names[:30]) + (" and more" if len(names) > 30 else "")


def find_columns(wanted: Sequence[str], names: Sequence[str], owner: str) -> list[str]:
    """The wanted columns, as `names` spells them."""
    found = []
    for name, place in zip(wanted, match_names(wanted, names), strict=True):
        if names.count(name) > 1:
            raise failure(f"{owner} has several columns named '{name}'")
        if place is None:
            message = f"{owner} has no column '{name}'; it has {listed(names)}"
            raise failure(message, "unknown_name")
        found.append(names[place])
    return found


def has_columns(wanted: Sequence[str], names: Sequence[str]) -> bool:
    return bool(wanted) and None not in match_names(wanted, names)


def column(table: Any, name: str) -> Array:
    values = table[name]
    if hasattr(getattr(values, "type", None), "index_type"):
        # Arrow's own conversion of categories loses their missing values.
        values = values.cast(values.type.value_type)
    values = as_array(values, f"the column '{name}'")
    check_length(values, None, f"the column '{name}'")
    return np.asarray(values)


def _owner(array: Array) -> Array:
    return _owner(array.base) if isinstance(array.base, np.ndarray) else array


def stacked(columns: Sequence[Array], names: Sequence[str]) -> Array:
    """Columns side by side, in single precision only if all are."""
    arrays = [
        real(values, f"the column '{name}'", single=True)
        for values, name in zip(columns, names, strict=True)
    ]
    if not arrays:
        raise failure("the table has no column left for the scores")
    for values, name in zip(arrays, names, strict=True):
        check_length(values, len(arrays[0]), f"the column '{name}'")
    first, starts = arrays[0], [values.ctypes.data for values in arrays]
    alike = {(values.dtype, values.strides, id(_owner(values))) for values in arrays}
    if len(alike) > 1 or len(gaps := set(np.diff(starts).tolist())) > 1:
        return np.stack(arrays).T
    # They are evenly spaced in one block of memory, as pandas often keeps them.
    shape, strides = (len(first), len(arrays)), (*first.strides, max(gaps, default=0))
    return np.lib.stride_tricks.as_strided(first, shape, strides, writeable=False)


def looks_like_weights(name: str) -> bool:
    return name.lower() in ("w", "wgt") or "weight" in name.lower()


def refuse_unlikely_scores(columns: Sequence[Array], names: Sequence[str]) -> None:
    """A data frame often holds more than scores, and no name chose these."""
    reals = any(values.dtype.kind == "f" for values in columns)
    for values, name in zip(columns, names, strict=True):
        if looks_like_weights(name):
            looks = f"weights; give weights='{name}', or name"
        elif values.dtype.kind in "OSUT" or (reals and values.dtype.kind != "f"):
            looks = "an identifier, a count or a class; name"
        else:
            continue
        raise failure(f"the column '{name}' looks like {looks} the scores in `columns`")
