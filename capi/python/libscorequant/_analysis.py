"""An analysis, from a dict or a TOML file. The library knows its keys."""

import itertools
import numbers
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ._arrays import vector
from ._columns import names_of
from ._errors import failure
from ._files import Histogram, refuse_repeated_files
from ._library import Handle, call

# The library knows only the first. R and Julia take the others too.
_ROW_KEYS = ("files", "data", "histogram")


def _is_list(value: object) -> bool:
    return isinstance(value, Sequence | set) and not isinstance(value, str | bytes)


def _is_range(value: object) -> bool:
    if not isinstance(value, tuple) or len(value) != 2:
        return False
    return all(end is None or isinstance(end, numbers.Real) for end in value)


def _set(analysis: Handle, key: str, value: Any) -> None:
    if isinstance(value, Mapping):
        for inner, item in value.items():
            _set(analysis, f"{key}.{inner}", item)
        return
    if value is None:
        return
    if key in ("modifier.up", "modifier.down") and names_of(value) is not None:
        side = key.partition(".")[2]
        message = f"give the rows of a variation as {side}=dict(data=frame)"
        raise failure(message, "wrong_type")
    if ".where." in key and _is_range(value):
        raise failure(
            f"the key '{key}' has {value}, which could be a cut or two values; write "
            f"dict(min={value[0]}, max={value[1]}) or {list(value)}"
        )
    values = list(value) if _is_list(value) or np.ndim(value) == 1 else [value]
    if all(isinstance(item, str) for item in values):
        call("sq_analysis_set_strings", analysis, key, values, len(values))
        return
    if not all(isinstance(item, numbers.Real | np.bool_) for item in values):
        message = f"the key '{key}' must hold only text or only numbers"
        if key.endswith(".edges"):
            message += "; a grid is dict(x=[0.5, 0.8], y=[120])"
        raise failure(message, "wrong_type")
    if any(isinstance(v, numbers.Integral) and abs(int(v)) > 2**53 for v in values):
        raise failure(f"the key '{key}' has an integer too large to be exact; quote it")
    doubles = np.array(values, np.float64)
    call("sq_analysis_set_doubles", analysis, key, doubles, len(doubles))


def _parts(value: Any) -> list[Mapping[str, Any]] | None:
    """The samples, modifiers or channels, if that is what `value` holds."""
    parts = [value] if isinstance(value, Mapping) else value
    tables = _is_list(parts) and parts and all(isinstance(p, Mapping) for p in parts)
    return list(parts) if tables else None


def create_analysis(keys: Mapping[str, Any]) -> Handle:
    """`keys` has names in `files`, and no tables."""
    analysis: Handle = call("sq_analysis_create")
    for key, value in keys.items():
        if key in ("sample", "modifier", "channel") and _is_list(value) and not value:
            continue
        if (parts := _parts(value)) is None:
            _set(analysis, key, value)
        for part in parts or []:
            call("sq_analysis_add", analysis, key)
            _set(analysis, key, part)
    return analysis


def _read_toml(path: Path) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except OSError as cause:
        raise failure(f"cannot read {path}: {cause.strerror}", "io_error") from None
    except (ValueError, RecursionError) as cause:
        raise failure(f"{path} is not valid TOML: {cause}", "bad_format") from None


def _histogram_of(item: Any, owner: str) -> Any:
    if not isinstance(item, Mapping):
        return item
    if item.keys() - {"variances"} != {"edges", "yields"}:
        raise failure(f"the histogram of '{owner}' takes edges, yields and variances")
    yields, variances = vector(item["yields"], None, "yields"), item.get("variances")
    if variances is not None:
        variances = vector(variances, len(yields), "variances")
    return Histogram(vector(item["edges"], len(yields) + 1, "edges"), yields, variances)


class Analysis:
    """Its `keys`, with a name for everything in `files`, and the `items` so named."""

    def __init__(self, given: Any, on: Sequence[str] | str | None) -> None:
        self._folder = Path.cwd()
        if isinstance(given, str | os.PathLike):
            self._folder = Path(given).absolute().parent
            given = _read_toml(Path(given))
        if not isinstance(given, Mapping):
            message = "an analysis is a dict, or the path of a TOML file"
            raise failure(message, "wrong_type")
        self.items: dict[str, Any] = {}
        self.keys = self._named(given, "rows")
        if on is not None:
            self.keys["on"] = on

    def _named(self, table: Mapping[str, Any], owner: str) -> dict[str, Any]:
        owner, named = str(table.get("name", owner)), {}
        if len(rows := [key for key in _ROW_KEYS if table.get(key) is not None]) > 1:
            raise failure(f"'{owner}' has both '{rows[0]}' and '{rows[1]}'; give one")
        for key, value in table.items():
            if value is None:
                continue
            if key in _ROW_KEYS:
                items = value if type(value) in (list, tuple) else [value]
                if key == "histogram":
                    items = [_histogram_of(item, owner) for item in items]
                key, value = "files", [self._name(item, owner) for item in items]
                paths = [self.items[name] for name in value]
                refuse_repeated_files([path for path in paths if isinstance(path, str)])
            elif key in ("up", "down") and isinstance(value, Mapping):
                value = self._named(value, f"{owner} {key}")
            elif key in ("sample", "modifier") and (parts := _parts(value)):
                value = [self._named(part, owner) for part in parts]
            named[key] = value
        return named

    def _name(self, item: Any, owner: str) -> str:
        """Samples that share an object share its name, and so one pass over it."""
        if isinstance(item, str | os.PathLike):
            name = os.fspath(item)
            self.items[name] = os.path.join(self._folder, name)
            return str(name)
        for name, known in self.items.items():
            if known is item:
                return name
        names = (
            f"<{owner} {k}>" if k > 1 else f"<{owner}>" for k in itertools.count(1)
        )
        name = next(name for name in names if name not in self.items)
        self.items[name] = item
        return name
