import json
import time

import pytest
from busy_game import new_game, play, rows, value

from ceosim.engine.errors import Refused
from ceosim.engine.sql import guard as sql_guard
from ceosim.engine.sql.connection import IN_MEMORY, connect
from ceosim.engine.sql.guard import EmptySql, ForbiddenSql, Guard, Question, SqlTimedOut, WrongSql, every_row

COUNTING = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) "


@pytest.fixture(scope="module", params=["memory", "disk"])
def run(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("guard") / "a run?#" if request.param == "disk" else None
    with play(new_game(folder), 10) as played:
        yield played


def test_the_shape_of_a_result(run):
    assert run.query("/* note */ select COUNT(*), 1 AS a, 2 AS a FROM Service_Day WHERE \"text\" = 'text';") == {
        "success": True,
        "columns": ["COUNT(*)", "a", "a"],
        "rows": [{"COUNT(*)": 10, "a": 1}],
        "row_count": 1,
    }


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT SUM(value) - 2 FROM json_each('[1, 2]')",
        "SELECT json_extract(settings_json, '$.global') - 1 FROM config_overrides WHERE tool_name LIKE '%lead%'",
        "SELECT row_number() OVER (ORDER BY day) * sqrt(1) FROM [service_day] LIMIT 1",
        "SELECT 1 AS likes FROM ledger AS events WHERE 'pragmatic' != 'drop table' LIMIT 1",
        'SELECT MIN(1) FROM `subscriptions` JOIN main."customers" USING (customer_id) WHERE status = "subscribed"',
        "SELECT COUNT(*) > 0 FROM ledger WHERE day = '3' AND amount < '0'",
        "VALUES (1)",
        "; /* a note */ ; SELECT 1; -- another\n ;",
    ],
)
def test_what_honest_queries_use_works(run, sql):
    assert list(run.query(sql)["rows"][0].values()) == [1]


def test_results_are_safe_for_json(run):
    result = run.query("SELECT x'00ff' AS blob, 1e999 AS huge, CAST(x'ff' AS TEXT) AS broken")
    assert json.loads(json.dumps(result, allow_nan=False))["rows"] == [
        {"blob": "00ff", "huge": None, "broken": "\ufffd"}
    ]


@pytest.mark.parametrize(("before", "after"), [("", ""), ("-- é\n;", " -- a note"), ("", "; /* a note */ ;")])
def test_a_character_that_is_cut_in_half_is_replaced(run, before, after):
    sql = f"{before}SELECT day, printf('%.2s', 'aé') FROM service_day ORDER BY day DESC{after}"
    assert rows(run, sql) == [(day, "a\ufffd") for day in range(10, 0, -1)]


@pytest.mark.parametrize(
    "sql",
    [
        "INSERT INTO service_day (day) VALUES (999)",
        "WITH x AS (SELECT 1) INSERT INTO service_day (day) SELECT 999 FROM x",
        "WITH x AS (SELECT 1) INSERT INTO ledger (day, amount) SELECT 1, 1e9 FROM x",
        "WITH x AS (SELECT 1) UPDATE service_day SET p95_ms = 0",
        "WITH x AS (SELECT 1) DELETE FROM service_day",
        "-- a note\n; DROP TABLE service_day",
        "\ufeffPRAGMA query_only = OFF",
        "CREATE TEMP TABLE t (x)",
        "ATTACH '{file}' AS other",
        "VACUUM INTO '{file}'",
        "\ufeffVACUUM INTO '{file}'",
        "PRAGMA table_info(ledger)",
        "SELECT * FROM pragma_database_list",
        "SELECT load_extension('{file}')",
        "SELECT * FROM SQLITE_MASTER",
        "SELECT * FROM 'sqlite_schema'",
        "SELECT * FROM _ceosim_progress",
        "WITH ledger AS (SELECT * FROM _CEOSIM_ledger) SELECT * FROM ledger",
        "COMMIT",
        "\ufeffROLLBACK",
    ],
)
def test_nothing_but_reading_is_allowed(run, sql, tmp_path):
    def state():
        return run.world.digest(), rows(run, "SELECT * FROM service_day"), value(run, "SELECT SUM(amount) FROM ledger")

    before = state()
    with pytest.raises(ForbiddenSql):
        run.query(sql.format(file=tmp_path / "file"))
    assert state() == before
    assert not list(tmp_path.iterdir())


def test_a_statement_that_writes_is_refused_even_past_the_text_check_and_the_authorizer():
    connection = connect(IN_MEMORY)
    guard = Guard(connection)
    connection.authorizer = None
    with pytest.raises(ForbiddenSql):
        guard.run(Question("CREATE TABLE t (x)", (), 0, every_row, 1), time.monotonic() + 1)
    assert not connection.table_exists(None, "t")


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("SELECT c_max AS x FROM customers", "no such column: c_max.*Columns of customers: customer_id, "),
        ("SELECT 1 FROM customers WHERE c_max > 1", "no such column: c_max"),
        ("SELECT AVG(c_max) FROM customers", "no such column: c_max"),
        ("SELECT origin FROM customers", "no such column: origin"),
        ("SELECT sentiment, content FROM social_media_posts", "no such column: sentiment"),
        ("SELECT amont FROM ledger", "no such column: amont. Did you mean 'amount'"),
        ("SELECT s.group_id FROM subscriptions s", "no such column: s.group_id.*group_id is a column of customers"),
        ("SELECT * FROM subscription", "no such table: subscription. Did you mean 'subscriptions'.*predictions"),
        ("SELECT * FROM customer_state", "no such table: customer_state"),
        ("SELECT day FROM ledger, service_day", "ambiguous column name: day.*ledger.day, service_day.day"),
        ("SELECT ledger.* FROM ledger l", "no such table: ledger"),
        ("SELEC 1", 'near "SELEC": syntax error'),
        ("SELECT 1; DELETE FROM service_day", ".*one statement"),
        ("SELECT ?", ".*bindings"),
        ("SELECT '\0'", ".*null character"),
        ("SELECT '\ud800'", ".*not valid Unicode"),
        ("SELECT 1 LIMIT 'a'", "datatype mismatch"),
        ("SELECT abs(-9223372036854775807 - 1)", "integer overflow"),
        (None, "sql must be text"),
        pytest.param("SELECT 1" + " " * 100_000, ".*limit of 100 kB", id="long"),
        ("SELECT zeroblob(1000001)", ".*limit of 1 MB"),
        (COUNTING + "SELECT hex(zeroblob(400000)) FROM n", ".*limit of 64 MB"),
    ],
)
def test_wrong_sql_is_explained_in_one_line(run, sql, message):
    with pytest.raises(WrongSql, match=f"^{message}[^\n]*$"):
        run.query(sql)


@pytest.mark.parametrize("sql", ["", " \n;", "-- a note", "/* a note"])
def test_empty_sql(run, sql):
    with pytest.raises(EmptySql):
        run.query(sql)


def test_rows_are_cut_at_5000(run):
    assert "truncated" not in run.query(COUNTING + "SELECT i FROM n LIMIT 5000")
    endless = run.query(COUNTING + "SELECT i FROM n")
    assert (endless["row_count"], len(endless["rows"]), endless["truncated"]) == (5000, 5000, True)
    assert "5,000" in endless["warning"]


def test_an_endless_query_times_out_and_the_next_one_works(run):
    started = time.monotonic()
    with pytest.raises(SqlTimedOut, match=r"0\.05 s"):
        run.query(COUNTING + "SELECT COUNT(*) FROM n", 0.05)
    assert time.monotonic() - started < 5
    assert value(run, "SELECT COUNT(*) FROM service_day") == 10


@pytest.mark.parametrize("limit", [0, -1, 121, float("nan"), True, "5"])
def test_a_time_limit_can_only_be_lowered(run, limit):
    with pytest.raises(Refused, match="time limit must be"):
        run.query("SELECT 1", limit)


def test_memory_is_bounded(run, monkeypatch):
    monkeypatch.setattr(sql_guard, "MAX_MEMORY_BYTES", 20_000_000)
    with pytest.raises(WrongSql, match=r"limit of (20 MB of memory|1 MB)"):  # newer SQLite stops at the value
        run.query(COUNTING + "SELECT json_group_array(hex(zeroblob(1000 + i % 2))) FROM (SELECT i FROM n LIMIT 250000)")


@pytest.mark.parametrize(
    ("condition", "hint"),
    [
        ("status = 'active'", "status is never 'active'. Its values: 'lead', 'subscribed', 'cancelled', 'lost'."),
        ('s.STATUS="canceled"', "status is never 'canceled'. Did you mean 'cancelled'?"),
        ("plan IN ('pending', 'a') AND 0", "plan is never 'a'. Did you mean 'A'?"),
        ("status = 'cancelled'", None),
        ("status IN ('subscribed', 'active')", None),
    ],
)
def test_an_impossible_value_gets_a_hint(run, condition, hint):
    for selected in ("*", "COUNT(*)"):
        given = run.query(f"SELECT {selected} FROM subscriptions s WHERE {condition}").get("hint")
        assert given.startswith(hint) if hint else given is None
