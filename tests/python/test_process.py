"""What the package does to the process that hosts it."""

import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import libscorequant as sq
import numpy as np
import pytest
from samples import gaussian, python, retention

ENDLESS = {"restarts": 10**6, "solver": "exchange"}


def test_ctrl_c_stops_a_fit():
    script = f"""
import numpy as np, libscorequant as sq, threading
scores = np.random.default_rng(0).normal(size=(20000, 3))
threading.Timer(0.3, lambda: print("fitting", flush=True)).start()
try:
    sq.fit(scores, 30, **{ENDLESS})
except KeyboardInterrupt:
    print("stopped", sq.fit(scores[:50], 4).n_bins)
"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    # A shell starts a background job with Ctrl-C ignored.
    script = f"import signal; signal.signal(2, signal.default_int_handler){script}"
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as child:
        try:
            assert child.stdout.readline() == "fitting\n"
            child.send_signal(signal.SIGINT)
            assert child.communicate(timeout=30) == ("stopped 4\n", "")
        finally:
            child.kill()


def test_the_gil_is_released_and_a_callback_stops_the_work():
    """Between two calls of a callback, only C runs on this thread."""
    ticks, seen, done = [0], [], threading.Event()

    def count():
        while not done.wait(0.001):
            ticks[0] += 1

    def progress(stage, fraction):
        seen.append(ticks[0])
        if len(seen) == 8:
            raise LookupError(stage)

    table, handler = sq.Table(gaussian(20000, 3)), signal.getsignal(signal.SIGINT)
    (counter := threading.Thread(target=count)).start()
    try:
        with pytest.raises(LookupError):
            sq.fit(table, 30, progress=progress, **ENDLESS)
    finally:
        done.set()
        counter.join()
    assert max(np.diff(seen)) > 3
    assert signal.getsignal(signal.SIGINT) is handler


def test_long_work_shows_progress_and_logs(capsys, monkeypatch):
    lines = []
    sq.fit(gaussian(), 4, log=lambda level, text: lines.append(level))
    assert "info" in lines
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(sq._callbacks, "_QUIET_SECONDS", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    sq.fit(gaussian(), 4)
    assert "%" in capsys.readouterr().err


def test_threads_share_an_accumulator():
    scores = gaussian(40_000)
    labels, total = np.arange(len(scores)) % 4, sq.Accumulator(4)
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(total.add, np.split(scores, 40), np.split(labels, 40)))
    assert total.information_report().bin_counts.tolist() == [10_000] * 4


class ThreadComm:
    """The three methods of mpi4py's communicator that the package calls."""

    def __init__(self, rank, parts, barrier):
        self.Get_rank, self.Get_size = lambda: rank, lambda: len(parts)
        self.parts, self.barrier = parts, barrier

    def Allgather(self, own, everyones):
        self.parts[self.Get_rank()] = bytes(own)
        self.barrier.wait()
        everyones[:] = b"".join(self.parts)
        self.barrier.wait()


def on_two_ranks(work):
    parts, barrier = [b"", b""], threading.Barrier(2, timeout=30)
    with ThreadPoolExecutor(2) as pool:
        return [pool.submit(work, k, ThreadComm(k, parts, barrier)) for k in (0, 1)]


def test_ranks_fit_the_union_of_their_rows():
    scores = gaussian()
    halves = np.split(scores, [250])
    a, b = (f.result() for f in on_two_ranks(lambda k, c: sq.fit(halves[k], 4, comm=c)))
    assert a.rule == b.rule
    assert a.retention == pytest.approx(
        retention(scores, np.append(a.labels, b.labels))
    )
    halves[1] = "no rows"
    for failed in on_two_ranks(lambda k, c: sq.fit(halves[k], 4, comm=c)):
        assert "real number" in str(failed.exception())


def test_a_rank_that_fails_on_its_arguments_tells_the_others():
    halves = np.split(gaussian(), [250])

    def stop(*_):
        raise LookupError("stopped")

    def work(rank, comm):
        table, labels = sq.Table(halves[rank], comm=comm), halves[rank][:, 0] > 0
        rule, total = sq.fit(table, 4).rule, sq.Accumulator(2)
        messages = []
        for function, arguments, keywords, slip in [
            (sq.fit, (table, 4), {"seed": 1}, {"sead": 1}),
            (sq.fit, (halves[rank], 4), {"comm": comm}, {"criterion": "best"}),
            (sq.fit, (table, 4), {}, {"progress": stop}),
            (sq.fit, (table, 4), {}, {"log": stop}),
            (sq.Table, (halves[rank],), {"comm": comm}, {"provenance": "guess"}),
            (sq.retention_ci, (table,), {"binning": labels}, {"binning": "no"}),
            (sq.compare, (table, labels), {"b": labels}, {"b": labels[1:]}),
            (sq.evaluate, (table, rule), {"truth": halves[rank]}, {"truth": "no"}),
            (total.add, (table,), {"labels": labels}, {"labels": "no"}),
            (rule.predict, (table,), {}, {"seed": "one"}),
            (table.split, (), {"fraction": 0.5}, {"fraction": "half"}),
        ]:
            with pytest.raises(Exception) as raised:
                function(*arguments, **keywords | (slip if rank == 1 else {}))
            messages.append(str(raised.value))
        return messages, sq.fit(table, 4).rule == rule

    (heard, usable), (told, _) = (done.result() for done in on_two_ranks(work))
    assert usable
    for message, cause in zip(heard, told, strict=True):
        assert message.startswith("rank 1: ")
        assert message.endswith(cause) or cause == "stopped"


def test_it_needs_only_numpy_and_leaves_its_blas_alone():
    script = """
import ctypes, os, sys, numpy as np, threadpoolctl
x = np.random.default_rng(0).normal(size=(300, 300))
state = lambda: ((x @ x).tobytes(), threadpoolctl.threadpool_info(),
                 os.listdir("/proc/self/task"), dict(os.environ))
before, modules = state(), set(sys.modules)
import libscorequant as sq
sq.fit(x[:, :3], 6)
assert state() == before
assert not hasattr(sq._library._LIBRARY, "dgemm_")
new = {name.partition(".")[0] for name in sys.modules.keys() - modules}
print(*new - sys.stdlib_module_names - {"numpy"})
"""
    done = python("-c", script)
    assert (done.stdout, done.stderr) == ("libscorequant\n", "")


def test_a_missing_extra_gives_the_pip_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "hist", None)
    with pytest.raises(ImportError, match=r"pip install 'libscorequant\[hist\]'"):
        sq.fit(gaussian(), 4).rule.hist_axes()
