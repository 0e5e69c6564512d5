import logging
import os
import subprocess
import sys
import time
from functools import partial

import psutil
import pytest
from processes import ends_within

from ceosim.engine.diagnostics import log_diagnostic
from ceosim.engine.errors import Refused
from ceosim.replays.evaluation.jobs import Failure, Job, open_pool


def code(source, limit_seconds=60):
    return Job(partial(exec, source, {}), limit_seconds)


def test_each_kind_of_failure_costs_only_its_own_job():
    jobs = {
        "raises": code("1 / 0"),
        "exits": code("raise SystemExit(3)"),
        "dies": code("import os; os._exit(7)"),
        "hangs": code("while True: pass", 0.2),
        "reads": code("input()"),
        "prints": code("print('noise')"),
        "sound": Job(partial(pow, 2, 10), 60),
    }
    with open_pool(1) as pool:
        results = dict(pool.run(jobs.items()))
    assert (results.pop("prints"), results.pop("sound")) == (None, 1024)
    assert results.pop("dies") == Failure("crashed", "process died", "exit code 7")
    assert results.pop("hangs") == Failure("timed_out", "time limit", "still running after 0.2 s")
    assert [failure.cause for failure in results.values()] == ["ZeroDivisionError", "SystemExit", "EOFError"]


def test_workers_stay_warm_and_a_slow_job_holds_up_no_other():
    jobs = [("slow", code("import time; time.sleep(60)")), *((number, Job(os.getpid, 60)) for number in range(20))]
    with open_pool(2) as pool:
        stream = pool.run(jobs)
        quick = dict(next(stream) for _ in range(20))
    assert list(quick) == list(range(20))
    (worker,) = set(quick.values())
    assert ends_within(5, worker)


def test_preparing_is_off_the_clock_and_its_failure_is_not_the_jobs():
    with open_pool(1) as pool:
        assert dict(pool.run([(0, Job(int, 0.4, partial(time.sleep, 0.5)))])) == {0: 0}
        with pytest.raises(Refused, match="could not get ready: ValueError"):
            dict(pool.run([(0, Job(int, 60, partial(int, "x")))]))


def test_a_hung_worker_and_its_children_end_with_their_parent():
    hang = "import subprocess as s; print(s.Popen(['sleep', '60']).pid, flush=True)\nwhile True: pass"
    program = (
        "from functools import partial; from ceosim.replays.evaluation.jobs import *\n"
        f"with open_pool(1) as pool: dict(pool.run([(0, Job(partial(exec, {hang!r}, {{}}), 60))]))"
    )
    with subprocess.Popen([sys.executable, "-c", program], stderr=subprocess.PIPE) as parent:
        grandchild = int(parent.stderr.readline())
        worker = psutil.Process(grandchild).ppid()
        parent.kill()
    assert ends_within(5, worker) and ends_within(5, grandchild)


def test_jobs_are_logged_by_number_with_what_they_log_themselves(caplog):
    caplog.set_level(logging.INFO, "ceosim")
    jobs = {"a secret": partial(log_diagnostic, "from the worker", day=3), "another": partial(int, "a secret")}
    with open_pool(1) as pool:
        list(pool.run((key, Job(work, 60)) for key, work in jobs.items()))
    assert [(line["event"], line["job"], line.get("cause")) for line in (each.facts for each in caplog.records)] == [
        ("from the worker", 1, None),
        ("finished a job", 1, None),
        ("a job failed", 2, "ValueError"),
    ]
    assert "secret" not in caplog.text
