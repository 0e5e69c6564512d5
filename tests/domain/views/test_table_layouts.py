from contextlib import closing

import pytest
from busy_game import new_game, play, rows

from ceosim.domain.views.tables.projectors import PROJECTORS
from ceosim.engine.sql.table_store import Store

KEYED = [table for table in PROJECTORS if len(table.shape.key) == 1]


@pytest.fixture(scope="module")
def plan():
    with closing(Store.in_memory()) as store:
        store.provide_functions(PROJECTORS)
        for table in PROJECTORS:
            table(store.connection).create()
        yield lambda sql: [step for *_, step in store.connection.execute(f"EXPLAIN QUERY PLAN {sql}")]


@pytest.mark.parametrize("table", KEYED, ids=lambda table: table.table)
@pytest.mark.parametrize("join", ["JOIN", "LEFT JOIN"])
def test_a_join_to_a_table_reads_no_copy_of_it(plan, table, join):
    key = "customer_id" if table.table == "subscriptions" else table.shape.key[0]
    steps = plan(f"SELECT b.* FROM {table.table} a {join} {table.table} b ON b.{key} = a.{key} + 1")
    assert [step.split()[0] for step in steps if "SUBQUERY" not in step and "today" not in step] == ["SCAN", "SEARCH"]
    assert not any("AUTOMATIC" in step for step in steps)


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT MAX(id) FROM ledger",
        "SELECT MAX(day) FROM ledger",
        "SELECT * FROM ledger WHERE id = 7",
        "SELECT category, SUM(amount) FROM ledger WHERE day BETWEEN 7 AND 14 GROUP BY 1",
        "SELECT s.day, SUM(amount) FROM service_day s LEFT JOIN ledger l ON l.day = s.day WHERE s.day = 7",
        "SELECT SUM(usage_units) FROM daily_usage WHERE day = 7",
        "SELECT * FROM daily_usage WHERE day > 7 AND customer_id = 7",
    ],
)
def test_a_question_about_a_few_rows_scans_no_table(plan, sql):
    assert not any(step.startswith(("SCAN", "MATERIALIZE")) or "AUTOMATIC" in step for step in plan(sql))


@pytest.mark.parametrize("table", ["customers", "subscriptions", "issues", "enterprise_turns", "daily_usage"])
@pytest.mark.parametrize(
    "sql",
    [
        "SELECT customer_id, COUNT(*) FROM subscriptions a LEFT JOIN {} b USING (customer_id) GROUP BY 1",
        "SELECT 1 FROM subscriptions a WHERE NOT EXISTS (SELECT 1 FROM {} b WHERE b.customer_id = a.customer_id)",
    ],
)
def test_no_large_table_is_scanned_for_each_customer(plan, table, sql):
    scans = [step for step in plan(sql.format(table)) if step.startswith("SCAN") and "sheet_days" not in step]
    assert len(scans) == 1, scans


def test_rows_and_their_order_do_not_depend_on_when_the_tables_were_read():
    def everything(run):
        return [rows(run, f"SELECT * FROM {table}") for table in ("daily_usage", "subscriptions", "ledger")]

    with play(new_game(), 45, lambda run: run.day % 4 or everything(run)) as often, play(new_game(), 45) as once:
        assert everything(often) == everything(once)


def test_numbers_behind_a_view_still_equal_the_same_in_quotes():
    with play(new_game(), 10) as run:
        for table, column in (("daily_usage", "usage_units"), ("subscriptions", "effective_price")):
            [(least,)] = rows(run, f"SELECT MIN({column}) FROM {table}")
            assert rows(run, f"SELECT 1 FROM {table} WHERE {column} = '{least}' LIMIT 1") == [(1,)]
