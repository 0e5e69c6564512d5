import multiprocessing
import os
import signal
import threading
import time
from concurrent.futures import ProcessPoolExecutor

import pytest

from ceosim.engine.store import second_core
from ceosim.engine.store.second_core import SecondCore, has_spare_core


@pytest.fixture
def core(monkeypatch):
    monkeypatch.setattr(second_core, "has_spare_core", lambda: True)
    return SecondCore()


def test_jobs_are_done_in_order_on_other_threads_and_none_is_left(core):
    done, before = [], threading.active_count()
    for number in range(30):
        core.start(lambda number=number: (time.sleep(number % 3 / 1000), done.append((number, threading.get_ident()))))
    core.wait()
    numbers, threads = zip(*done, strict=True)
    assert numbers == tuple(range(30)) and threading.get_ident() not in threads
    assert threading.active_count() == before


def test_no_job_is_done_after_one_has_failed(core):
    done, go = [], threading.Event()
    core.start(lambda: go.wait() / 0)
    core.start(lambda: done.append("queued before the failure"))
    go.set()
    with pytest.raises(ZeroDivisionError):
        core.wait()
    with pytest.raises(ZeroDivisionError):
        core.start(lambda: done.append("given after it"))
    assert not done


@pytest.fixture
def waits(core, monkeypatch):
    """A semaphore that is released whenever the main thread begins to wait for one of the core's jobs.

    That thread waits in short spells, since a signal that comes just before a spell is handled only after it.
    """
    begun, in_hand = threading.Semaphore(0), core._in_hand

    class WatchedThread(threading.Thread):
        def join(self):
            begun.release()
            while self.is_alive():
                super().join(0.01)

    class WatchedLock:
        def __enter__(self):
            if threading.current_thread() is threading.main_thread():
                begun.release()
            while not in_hand.acquire(timeout=0.01):
                pass

        def __exit__(self, *_):
            in_hand.release()

    monkeypatch.setattr(second_core, "Thread", WatchedThread)
    monkeypatch.setattr(core, "_in_hand", WatchedLock())
    return begun


@pytest.mark.parametrize("jobs", [3, 12], ids=["while waiting", "while the queue is full"])
def test_ctrl_c_lets_the_job_in_hand_finish_and_begins_no_other(core, waits, jobs, request):
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)  # a job in the background ignores Ctrl-C
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, usual))
    done = []

    def interrupted_twice():
        for _ in range(2):
            assert waits.acquire(timeout=60)
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        assert waits.acquire(timeout=60)
        time.sleep(0.1)
        done.append("in hand")

    with pytest.raises(KeyboardInterrupt):
        core.start(interrupted_twice)
        for number in range(jobs):
            core.start(lambda number=number: done.append(number))
        core.wait()
    assert done == ["in hand"]
    time.sleep(0.05)
    assert done == ["in hand"]


def test_no_core_is_spare_when_there_is_one_or_in_a_worker(monkeypatch):
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert not pool.submit(has_spare_core).result()
    for cores, threads, is_spare in [({0, 1}, "", True), ({0}, "", False), ({0, 1}, "1", False)]:
        monkeypatch.setattr(os, "sched_getaffinity", lambda _, cores=cores: cores, raising=False)
        monkeypatch.setenv("OMP_NUM_THREADS", threads)
        assert has_spare_core() == is_spare
