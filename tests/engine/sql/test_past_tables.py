from collections import Counter

import pytest
from busy_game import new_game, play

from ceosim.domain.views.tables.company import ServiceDayProjector
from ceosim.domain.views.tables.projectors import PROJECTORS
from ceosim.engine.sql import past
from ceosim.replays.run.database import open_past_tables, open_tables

NAMES = [table.table for table in PROJECTORS]
LAST_DAY = "SELECT MAX(day) AS day FROM service_day"


@pytest.fixture(scope="module")
def run():
    with play(new_game(), 60) as played:
        yield played


def contents(tables, names):
    return {name: Counter(tables.rows(f"SELECT * FROM {name}")[1]) for name in names}


def test_any_walk_among_days_shows_what_a_fresh_look_shows(run, monkeypatch):
    monkeypatch.setattr(past, "_MOST_MARKS", 5)
    tables = open_past_tables(run.log)
    walk = [(30, NAMES[:4]), (29, NAMES[3:9]), (33, NAMES), (22, NAMES), (60, NAMES[:3]), (57, NAMES), (0, NAMES)]
    for day, names in [*walk, (41, NAMES[2:3]), (39, NAMES)]:
        tables.move_to(run.history.position_on(day))
        assert contents(tables, names) == contents(open_tables(run.history.as_of(day).log, None), names), day


def watch_days(monkeypatch, seen):
    def watched(handle):
        return lambda projector, event: (seen(projector.day), handle(projector, event))

    handlers = {kind: watched(handle) for kind, handle in ServiceDayProjector.handlers.items()}
    monkeypatch.setattr(ServiceDayProjector, "handlers", handlers)


def test_a_nearby_day_projects_less_than_a_week(run, monkeypatch):
    run.query_on(50, LAST_DAY)
    watch_days(monkeypatch, (days := []).append)
    for day in (51, 48, 53, 44, 30):
        days.clear()
        assert run.query_on(day, LAST_DAY)["rows"] == [{"day": day}]
        assert 0 < len(set(days)) < 7


def test_a_heavy_query_sees_the_past_day(run):
    run.query_on(40, LAST_DAY)
    assert run.query_on(37, "SELECT trim(MAX(day)) AS day FROM service_day")["rows"] == [{"day": "37"}]


def test_an_interrupted_look_leaves_no_trace(run, monkeypatch):
    def interrupt(day):
        if day == 24:
            raise KeyboardInterrupt

    run.query_on(15, LAST_DAY)
    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        watch_days(patched, interrupt)
        run.query_on(30, LAST_DAY)
    assert [run.query_on(day, LAST_DAY)["rows"] for day in (23, 30)] == [[{"day": 23}], [{"day": 30}]]
