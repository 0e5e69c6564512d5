import time
from decimal import Decimal

import apsw
import pytest
from busy_game import new_game, play, rows, value

from ceosim.engine.sql.guard import WrongSql


@pytest.fixture(scope="module")
def run():
    with play(new_game(), 10) as played:
        yield played


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("substr(sqlite_version(), 1, 5)", "3.55."),
        ("ROUND(2.675, 2)", 2.67),
        ("(SELECT SUM(value) FROM json_each('[0.1, 0.2, 0.3]'))", 0.6),
        ("date('now')", "1970-01-11"),
        ("date('NOW', '-7 days')", "1970-01-04"),
        ("date() || ' ' || time()", "1970-01-11 00:00:00"),
        ("CURRENT_TIMESTAMP", "1970-01-11 00:00:00"),
        ("unixepoch() / 86400", 10),
        ("unixepoch('subsec')", 864_000.0),
        ("strftime('%j')", "011"),
        ("timediff('now', '1970-01-01')", "+0000-00-10 00:00:00.000"),
        ("date('2024-02-28', '+2 days')", "2024-03-01"),
        ("date('soon')", None),
        ("changes() + total_changes() + last_insert_rowid()", 0),
        ("length(randomblob(5))", 5),
        ("exp(0.7)", float(Decimal.from_float(0.7).exp())),
        ("ln('2.5')", float(Decimal("2.5").ln())),
        ("log(1000) + log10(1e15) + log2(8) + log(5, 125)", 24.0),
        ("pow(1.5, 2) + power(-2, 3) + pow(9, 0.5)", -2.75),
        ("sin(pi())", 1.2246467991473532e-16),
        ("atan2(1, -1) / pi()", 0.75),
        ("coalesce(ln(0), asin(2), pow(-8, 0.5), exp('text'), pow(NULL, 2))", None),
        ("exp(1000) > 1e308 AND exp(-1000) = 0 AND cos(0) = 1", 1),
    ],
)
def test_an_expression_has_one_value(run, expression, expected):
    assert value(run, f"SELECT {expression}") == expected


@pytest.mark.parametrize(
    "name", ["sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "asinh", "atanh"]
)
def test_maths_agrees_with_the_built_in_function(run, name):
    sql = f"SELECT {name}(-0.3)"
    assert value(run, sql) == pytest.approx(apsw.Connection(":memory:").execute(sql).get, rel=1e-14)


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="needs a time zone that can be set")
def test_the_time_zone_changes_nothing(run, monkeypatch):
    with monkeypatch.context() as patched:
        patched.setenv("TZ", "EAST-9")
        time.tzset()
        times = rows(run, "SELECT time('12:00', 'localtime'), time('12:00', 'UTC')")
    time.tzset()
    assert times == [("12:00:00", "12:00:00")]


def test_random_follows_from_the_query_and_the_day(run):
    sql = "SELECT random() AS number FROM service_day LIMIT 5"
    drawn = run.query(sql)
    assert len({row["number"] for row in drawn["rows"]}) == 5
    assert drawn == run.query(sql) == run.branch().query(sql) == run.query_on(10, sql) != run.query_on(9, sql)


@pytest.mark.parametrize(
    ("sql", "key"),
    [
        ("SELECT 'é', * FROM ledger ORDER BY {} DESC LIMIT 3", "id"),
        ("SELECT {0} FROM Subscriptions WHERE {0} > 4 ORDER BY {0} DESC", "subscription_id"),
        ("SELECT * FROM subscriptions s JOIN customers AS c USING (customer_id) ORDER BY s.{} DESC", "subscription_id"),
        ("SELECT (SELECT MAX(day) FROM ledger), MAX({}) FROM customers", "customer_id"),
        ("SELECT * FROM customers WHERE customer_id < (SELECT MIN({}) + 3 FROM ledger)", "id"),
        ("SELECT trim(note) FROM ledger ORDER BY ledger.{} DESC LIMIT 2", "id"),
    ],
)
def test_rowid_is_the_key_of_a_view(run, sql, key):
    assert rows(run, sql.format("rowid")) == rows(run, sql.format(key)) != []


def test_rowid_in_double_quotes_is_the_key_too_but_not_within_a_string(run):
    sql = """SELECT id, '"rowid"', "it's" FROM ledger /* it's */ ORDER BY "rowid" DESC LIMIT 1"""
    [(last,)] = rows(run, "SELECT max(id) FROM ledger")
    assert rows(run, sql) == [(last, '"rowid"', "it's")]


@pytest.mark.parametrize("columns", ["day, category", "category, day", "category"])
def test_groups_of_the_ledger_come_in_order_without_being_asked_to(run, columns):
    found = rows(run, f"SELECT {columns} FROM ledger WHERE day > 2 GROUP BY {columns}")
    assert found == sorted(found) != []


def test_the_ledger_comes_in_the_order_of_its_ids_which_have_no_gaps(run):
    ids = [number for (number,) in rows(run, "SELECT id FROM ledger")]
    assert ids == list(range(1, len(ids) + 1))


def test_a_table_with_a_key_of_two_columns_names_them(run):
    with pytest.raises(WrongSql, match=r"no such column: rowid.*daily_usage: day, customer_id"):
        run.query("SELECT * FROM daily_usage ORDER BY rowid")
