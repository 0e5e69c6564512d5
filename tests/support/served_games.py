"""Games served in this process, and raw requests to them."""

import http.client
import json
import os
import threading
import time
from contextlib import contextmanager

import pytest

from ceosim.api.server import serve
from ceosim.domain.notes.journal import NextWeek
from ceosim.domain.play import Play
from ceosim.domain.scenario.building import build_scenario
from ceosim.replays.run.run import Run

WEEK = NextWeek.example
FORECAST_WORDS = ["5", "-1e5", "9"] * 4
RUNAWAY = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT COUNT(*) FROM n"


def new_run(folder=None, **figures):
    return Run.create(build_scenario("standard", figures), 7, folder)


@contextmanager
def pointed_at(game):
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("NOVAMIND_")]:
            patch.delenv(name)
        for name, value in game.environment.items():
            patch.setenv(name, value)
        yield game


@contextmanager
def serving(run, **where):
    with run, serve(run, **where) as game, pointed_at(game):
        yield game


def send(method, path, body=None, headers=None):
    """The connection, with its answer still to be read."""
    connection = http.client.HTTPConnection("127.0.0.1", int(os.environ["NOVAMIND_API_PORT"]), timeout=200)
    connection.request(method, path, body if isinstance(body, bytes | None) else json.dumps(body), headers or {})
    return connection


def answer(connection):
    response = connection.getresponse()
    content = response.read()
    connection.close()
    return response.status, json.loads(content)


def ask(*request, **headers):
    return answer(send(*request, headers=headers))


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)


@contextmanager
def held_after(day):
    """Makes a step long: it stands still once this day is played. Yields an event that is set when it does."""
    reached, released, run_day = threading.Event(), threading.Event(), Play.run_day

    def held(play):
        if play.world.day == day:
            reached.set()
            released.wait()
        return run_day(play)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Play, "run_day", held)
        try:
            yield reached
        finally:
            released.set()


def cut_short(run, day, request_id):
    def interrupt(played):
        if played == day:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run.call("next_week", WEEK, request_id, interrupt)
