"""Figures and verdicts as the cells of a Markdown table."""

import math
from collections.abc import Iterator

from .result import Result

# A section yields its header and then its rows.
Rows = Iterator[list[str]]

# How far log det F^-1 B may lie below another's and still count as no worse.
LOG_DET_SLACK = 0.005


def number(value: float, form: str = "") -> str:
    """Three significant digits, unless `form` says otherwise."""
    if math.isnan(value):
        return "-"
    return format(value, form or (",.0f" if value >= 100 else ".3g"))


def duration(result: Result) -> str:
    if result.failure:
        return "failed"
    return f"{'more than ' if result.stopped_at else ''}{number(result.seconds)} s"


def verdict(met: bool, *needed: float) -> str:
    """Undecided if a figure that the verdict needs is missing."""
    if any(map(math.isnan, needed)):
        return "UNDECIDED"
    return "met" if met else "MISSED"


def at_least(value: float, target: float) -> str:
    return verdict(value >= target, value)


def at_most(value: float, target: float) -> str:
    return verdict(value <= target, value)


def speedup(ours: Result, peer: Result) -> str:
    ratio = number(peer.seconds / ours.seconds)
    return f"more than {ratio}" if peer.stopped_at else ratio


def speedup_target(ours: Result, peer: Result, target: float) -> str:
    ratio = peer.seconds / ours.seconds
    if peer.stopped_at and ratio < target:
        ratio = math.nan
    return (
        f"{'faster' if target == 1 else f'{target:g} times'}: {at_least(ratio, target)}"
    )
