import signal
import subprocess
import sys
import time

import psutil
import pytest
from busy_game import new_game, play, rows, value
from joblib.externals.loky import get_reusable_executor
from processes import ends_within

from ceosim.engine.sql.guard import ABANDONED, SqlTimedOut, WrongSql


def repeated(letter, count):
    return f"printf('%.*c', {count}, '{letter}')"


LONG = repeated("a", 900_000)
ENDLESS_CALL = f"SELECT ltrim({LONG}, {repeated('b', 80_000)} || 'a')"
COUNTING = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) "
SLOW = {
    "ltrim": ENDLESS_CALL,
    "instr": f"SELECT instr({LONG}, {repeated('a', 450_000)} || 'b')",
    "replace": f"SELECT replace({LONG}, {repeated('a', 450_000)} || 'b', '')",
    "like": f"SELECT {LONG} LIKE '%' || {repeated('a', 990)} || 'b'",
    "glob": f"SELECT {LONG} GLOB '*[' || {repeated('b', 990)} || ']'",
    "unhex": f"SELECT unhex({repeated('z', 900_000)}, {repeated('y', 900_000)} || 'z')",
    "json_patch": COUNTING + "SELECT json_patch(j, j) FROM (SELECT json_group_object(i, 0) j FROM (SELECT i FROM n"
    " LIMIT 80000))",
    "no loop": f"WITH t(x) AS MATERIALIZED (SELECT {LONG}) SELECT {'+'.join(['length(upper(lower(x)))'] * 900)} FROM t",
    "light calls": COUNTING + f"SELECT SUM(({repeated('a', 3900)} || i) LIKE '%{'a' * 45}b') FROM n",
}


@pytest.fixture(scope="module", params=["memory", "disk"])
def run(request, tmp_path_factory):
    with play(new_game(tmp_path_factory.mktemp("heavy") / "run" if request.param == "disk" else None), 5) as played:
        yield played


@pytest.fixture(scope="module")
def no_idle_workers():
    """End the workers that earlier tests left to joblib, which would otherwise leave at a time of their own."""
    get_reusable_executor(reuse=True).shutdown()


@pytest.mark.parametrize("name", SLOW)
def test_slow_functions_are_refused_in_time_and_leave_nothing_running(name, no_idle_workers):
    with new_game() as run:
        children, started = psutil.Process().children(), time.monotonic()
        with pytest.raises(SqlTimedOut, match=r"0\.2 s"):
            run.query(SLOW[name], 0.2)
        assert time.monotonic() - started < 2
        assert psutil.Process().children() == children
        assert value(run, "SELECT 1") == 1


@pytest.mark.parametrize("call", ["printf('%.*c', 2e9, 'a')", "printf('%*d', 2e9, 1)", "randomblob(2e9)"])
def test_a_huge_value_is_refused_before_it_is_made(call):
    with new_game() as run, pytest.raises(WrongSql, match="1 MB"):
        run.query(f"SELECT {call}", 5)


def test_a_heavy_query_has_the_answer_that_a_light_one_has(run):
    sql = "SELECT customer_id, email, note, exp(amount), date() FROM customers JOIN ledger ON id = customer_id"
    assert rows(run, sql + " " * 5000) == rows(run, sql) != []


def test_each_light_limit_leads_to_an_answer(run):
    notes = [note for (note,) in rows(run, "SELECT note FROM ledger")]
    assert (
        value(run, "SELECT length(group_concat(note || note || note, '')) FROM ledger")
        == 3 * len("".join(notes))
        > 4000
    )
    assert value(run, f"SELECT 'a' LIKE '{'%' * 60}'") == 1
    assert value(run, f"SELECT max({', '.join(map(str, range(99)))})") == 98
    doubled = "".join(f", t{n + 1}(x) AS (SELECT x + x FROM t{n})" for n in range(13))
    assert value(run, f"WITH t0(x) AS (SELECT day FROM service_day){doubled} SELECT MIN(x) FROM t13") == 2**13


def test_a_heavy_query_that_is_wrong_is_explained(run):
    with pytest.raises(WrongSql, match="Did you mean 'amount'"):
        run.query("SELECT trim(note), amont FROM ledger")


def test_a_heavy_query_stops_when_it_is_abandoned(run):
    token = ABANDONED.set(lambda: True)
    try:
        with pytest.raises(SqlTimedOut, match="stopped"):
            run.query(ENDLESS_CALL)
    finally:
        ABANDONED.reset(token)


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_both_processes(stop):
    program = f"""if True:
        import signal
        from ceosim.engine.sql.guard import Question, every_row
        from ceosim.engine.sql.isolation import ask_in_isolation
        signal.signal(signal.SIGINT, signal.default_int_handler)
        ask_in_isolation(Question({ENDLESS_CALL!r}, (), 0, every_row, 60), float("inf"), None, {{}})"""
    with psutil.Popen([sys.executable, "-c", program], stderr=subprocess.DEVNULL) as parent:
        while not (children := parent.children()) or children[0].cpu_times().user < 0.2:
            assert parent.poll() is None
            time.sleep(0.02)
        parent.send_signal(stop)
        assert parent.wait(10) == -stop
    assert ends_within(10, children[0].pid)
