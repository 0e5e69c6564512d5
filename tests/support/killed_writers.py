"""A short script of requests, and forks that are killed while they play it."""

import os
import signal
import time
from itertools import pairwise

from forks import forked

from ceosim.domain.notes.journal import CommandHandled, StepRequested
from ceosim.domain.scenario.building import build_scenario
from ceosim.engine.store.disk_log import LOG_FILE
from ceosim.replays.run import days as days_module
from ceosim.replays.run.run import Run

SCENARIO = build_scenario()
SCRIPT = [
    ("set_prices", {"A": 12}),
    ("set_targeted_ad_spend", {"content_marketing": {"S1": 300}}),
    ("step", 4),
    ("research_market", {}),
    ("step", 3),
]
FREQUENT_SNAPSHOTS = {"_SNAPSHOT_AFTER_SUBSCRIBER_DAYS": 0, "_SNAPSHOT_AT_MOST_EVERY_DAYS": 3}


def get_ready(folder):
    """Prepare a process of its own for forking. It plays once, so that no fork has to load the kernels."""
    for name, value in FREQUENT_SNAPSHOTS.items():
        setattr(days_module, name, value)
    carry_on(folder)


def requests(run):
    return [event.request_id for _, event in run.history.events(frozenset({CommandHandled, StepRequested}))]


def carry_on(folder, before=lambda number: None, acknowledge=lambda: None):
    """Play what is left of the script, as a client does that asks which of its requests arrived."""
    before(0)
    with Run.open(folder) if (folder / LOG_FILE).exists() else Run.create(SCENARIO, 7, folder) as run:
        acknowledge()
        run.resume()
        arrived = len(requests(run))
        for number, (tool, given) in enumerate(SCRIPT[arrived:], start=arrived + 1):
            before(number)
            if tool == "step":
                # The first is watched, and so stores each day. The second stores its days in batches.
                run.step(given, request_id=str(number), on_day=None if run.day else lambda day: None)
            else:
                run.call(tool, given, str(number))
            acknowledge()
        before(len(SCRIPT) + 1)
        return run.world.digest()


def killed_writer(folder, stage, delay):
    """Returns how many requests it acknowledged, or None if it got to the end.

    The system's timer ends it wherever it is, with no handler run, just as SIGKILL would. A kill sent from here would
    often come late on a busy machine.
    """
    reading, writing = os.pipe()

    def before(number):
        if number == stage:
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
            signal.setitimer(signal.ITIMER_REAL, delay)

    code = forked(lambda: carry_on(folder, before, lambda: os.write(writing, b".")))
    os.close(writing)
    with os.fdopen(reading, "rb") as pipe:
        acknowledged = len(pipe.read())
    assert code in (0, -signal.SIGALRM)
    return acknowledged if code else None


def stage_seconds(folder):
    """How long opening, each request and closing take in a fork, where the first touch of each page costs extra."""
    marks = []

    def work():
        carry_on(folder, lambda _: marks.append(time.perf_counter()))
        (folder / "marks").write_text(" ".join(map(str, [*marks, time.perf_counter()])))

    assert forked(work) == 0
    marks = [float(mark) for mark in (folder / "marks").read_text().split()]
    return [end - start for start, end in pairwise(marks)]
