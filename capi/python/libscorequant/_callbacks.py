"""Python functions that the library calls, and Ctrl-C."""

import contextlib
import ctypes
import functools
import re
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from typing import Any, ParamSpec, TypeVar

import numpy as np

from ._arrays import Floats, matrix
from ._errors import Error, failure
from ._library import CONSTANTS, Handle, call, decode

_P = ParamSpec("_P")
_R = TypeVar("_R")
_SHARED_NOTE = "The other ranks have been told."
_INT, _SIZE, _ADDRESS = ctypes.c_int32, ctypes.c_int64, ctypes.c_void_p
_DOUBLES = ctypes.POINTER(ctypes.c_double)
_PROGRESS = ctypes.CFUNCTYPE(_INT, ctypes.c_char_p, ctypes.c_double, _ADDRESS)
_LOG = ctypes.CFUNCTYPE(None, _INT, ctypes.c_char_p, _ADDRESS)
_BATCH = ctypes.CFUNCTYPE(_INT, _DOUBLES, _SIZE, _SIZE, _DOUBLES, _SIZE, _ADDRESS)
_ALLGATHER = ctypes.CFUNCTYPE(_INT, _ADDRESS, _ADDRESS, _SIZE, _ADDRESS)

_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGALRM, signal.SIGHUP)
_QUIET_SECONDS = 1.0
_SECONDS_BETWEEN_LINES = 0.2

Progress = Callable[[str, float], object]


class _ProgressLine:
    """Shows the stage of long work on standard error."""

    def __init__(self) -> None:
        self._next = time.monotonic() + _QUIET_SECONDS
        self._width = 0

    def __call__(self, stage: str, fraction: float) -> None:
        if time.monotonic() >= self._next:
            self._next = time.monotonic() + _SECONDS_BETWEEN_LINES
            self._write(f"{stage} {fraction:.0%}")

    def _write(self, text: str) -> None:
        print(f"\r{text:{self._width}}\r", end="", file=sys.stderr, flush=True)
        self._width = len(text)

    def clear(self) -> None:
        if self._width > 0:
            self._write("")


@contextlib.contextmanager
def showing(progress: Progress | bool | None) -> Iterator[Progress]:
    """The function that the keyword `progress` stands for."""
    if progress is None:
        terminal = getattr(sys.stderr, "isatty", bool)()
        progress = terminal or type(sys.stderr).__module__.startswith("ipykernel")
    if callable(progress):
        yield progress
    elif not progress:
        yield lambda stage, fraction: None
    else:
        line = _ProgressLine()
        try:
            yield line
        finally:
            line.clear()


class Callbacks:
    """Those of one call. An exception cannot pass through C, so it waits here."""

    def __init__(self) -> None:
        self._raised: BaseException | None = None
        self._alive: list[object] = []

    def _guarded(self, function: Callable[..., object]) -> Callable[..., int]:
        def guarded(*arguments: object) -> int:
            try:
                function(*arguments)
            except BaseException as raised:  # noqa: BLE001
                self._raised = self._raised or raised
            return int(self._raised is not None)

        return guarded

    def _pointer(self, kind: Any, function: Callable[..., object]) -> object:
        self._alive.append(kind(self._guarded(function)))
        return self._alive[-1]

    def set_progress(self, options: Handle, progress: Progress) -> None:
        def report(stage: bytes, fraction: float, _: object) -> None:
            progress(decode(stage), fraction)

        call("sq_options_set_progress", options, self._pointer(_PROGRESS, report), None)

    def set_log(self, options: Handle, log: Callable[[str, str], object]) -> None:
        def report(level: int, message: bytes, _: object) -> None:
            log("debug" if level == CONSTANTS["LOG_DEBUG"] else "info", decode(message))

        call("sq_options_set_log", options, self._pointer(_LOG, report), None)

    def batch(self, function: Callable[[Floats], Any], what: str) -> object:
        def fill(
            given: Any, rows: int, columns: int, wanted: Any, outputs: int, _: object
        ) -> None:
            # The function may keep its argument, and the library's array goes.
            inputs = np.ctypeslib.as_array(given, (rows, columns)).copy()
            result = matrix(function(inputs), f"the result of {what}")
            if result.shape != (rows, outputs):
                raise failure(f"{what} gave {result.shape} for {(rows, outputs)}")
            np.ctypeslib.as_array(wanted, (rows, outputs))[:] = result

        return self._pointer(_BATCH, fill)

    @contextlib.contextmanager
    def running(self) -> Iterator[None]:
        """Raises what a callback or a signal's handler raised meanwhile.

        Python runs a handler on entering a callback, before any `try` in it,
        and ctypes would drop the exception. So the handlers are guarded too.
        """
        handlers: dict[int, Any] = {}
        if threading.current_thread() is threading.main_thread():
            handlers = {s: h for s in _SIGNALS if callable(h := signal.getsignal(s))}
        try:
            for number, handler in handlers.items():
                signal.signal(number, self._guarded(handler))
            yield
        finally:
            for number, handler in handlers.items():
                signal.signal(number, handler)
            raised, self._raised, self._alive = self._raised, None, []
            if raised is not None:
                raise raised from raised.__cause__


def _is_shared(raised: BaseException | None, earlier: BaseException | None) -> bool:
    """Whether all ranks know of a failure, or of one since `earlier` that led to it."""
    while raised is not None and raised is not earlier:
        if _SHARED_NOTE in getattr(raised, "__notes__", ()):
            return True
        if isinstance(raised, Error) and re.match(r"rank \d+: ", str(raised)):
            return True
        raised = raised.__context__
    return False


class OnRanks:
    """What may be spread over ranks."""

    _ranks: "Ranks | None" = None


class Ranks:
    """An mpi4py communicator. It must outlive the tables that span it."""

    def __init__(self, comm: Any) -> None:
        self.comm = comm
        self._rank, self._size = comm.Get_rank(), comm.Get_size()
        size = self._size

        def allgather(send: int, receive: int, n_bytes: int, _: object) -> int:
            try:
                own = bytearray(ctypes.string_at(send, n_bytes))
                comm.Allgather(own, everyones := bytearray(n_bytes * size))
                ctypes.memmove(receive, bytes(everyones), len(everyones))
            except Exception:  # noqa: BLE001
                return 1
            return 0

        self._allgather = _ALLGATHER(allgather)

    def join(self, options: Handle) -> None:
        ranks = self._rank, self._size, self._allgather, None
        call("sq_options_set_ranks", options, *ranks)

    @contextlib.contextmanager
    def together(self) -> Iterator[None]:
        """If this work fails on any rank, it fails on all.

        The others hear of it in their next collective call, or at the end.
        """
        self.join(options := call("sq_options_create"))
        earlier = sys.exception()
        try:
            yield
        except Exception as raised:
            if not _is_shared(raised, earlier):
                status = CONSTANTS["INVALID_ARGUMENT"]
                text = (str(raised) or repr(raised)).replace("\0", " ")
                text = text.encode(errors="replace").decode()
                with contextlib.suppress(Exception):
                    call("sq_share_status", status, text, None, options)
                raised.add_note(_SHARED_NOTE)
            raise
        call("sq_share_status", CONSTANTS["OK"], "", None, options)


def collective(function: Callable[_P, _R]) -> Callable[_P, _R]:
    """For a call that spans the ranks of a table among its arguments, or of `comm`."""

    @functools.wraps(function)
    def on_all_ranks(*arguments: _P.args, **keywords: _P.kwargs) -> _R:
        given = (*arguments, *keywords.values())
        ranks = next(
            (value._ranks for value in given if isinstance(value, OnRanks)), None
        )
        if ranks is None and (comm := keywords.get("comm")) is not None:
            ranks = Ranks(comm)
        with ranks.together() if ranks else contextlib.nullcontext():
            return function(*arguments, **keywords)

    return on_all_ranks
