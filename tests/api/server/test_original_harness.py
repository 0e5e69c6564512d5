"""Server mode, under a stand-in that makes the calls of the original's harness in its order."""

import json
import os
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack, closing, contextmanager, suppress
from urllib.request import ProxyHandler, build_opener

import pytest
from served_games import FORECAST_WORDS, WEEK, ask, pointed_at

import novamind_api as nm
from ceosim.api.kit import write_kit
from ceosim.api.server.harness_game import HarnessGame
from ceosim.api.server.listening import listen
from ceosim.api.server.session import SessionGame, create_session
from ceosim.api.server.takeover import end_earlier_server
from ceosim.domain.scenario.building import build_scenario
from ceosim.replays.run.run import Run
from ceosim.replays.run.single_file import exported_chain
from ceosim.replays.run.verify import first_difference
from novamind_api._operation.sessions import Session


class Harness:
    """Its model does nothing but take a step."""

    def __init__(self, folder, days):
        self.workspace, self.checkpoint_file = folder / "workspace", folder / "world.nmdb"
        self.servers = ExitStack()
        write_kit(self.workspace)
        with self._operation("new-session", "--days", str(days)) as creating:
            self.session = Session(self.workspace / "sessions" / json.load(creating.stdout)["session_id"])
        self.world = self.session.folder / "world.nmdb"

    def launch(self):
        server = self.servers.enter_context(self._operation("start-server", "--session", self.session.id))
        self.servers.callback(server.kill)
        return server

    def start(self):
        server = self.launch()
        self.port = json.loads(server.stdout.readline())["port"]
        assert self.get("/health") == {"status": "ok"}
        return server

    def checkpoint(self):
        shutil.copy2(self.world, self.checkpoint_file)

    def resume(self):
        server = self.start()
        shutil.copy2(self.checkpoint_file, self.world)
        self.session.save_facts(self.session.facts() | {"current_day": 0, "status": "created"})
        return server

    def play(self, days, turns):
        """The outcome and the day. A time-out is looked for first, which is the order that could spoil a result."""
        for _ in range(turns):
            command = [sys.executable, self.workspace / "novamind-operation", "next-week", "Hold.", *FORECAST_WORDS]
            subprocess.run(command, env={"NOVAMIND_API_PORT": str(self.port)}, capture_output=True)
            status = self.get("/game-status")
            if status["timed_out"] or status["day"] >= days:
                return "timeout" if status["timed_out"] else "completed", status["day"]
        return "incomplete", status["day"]

    def get(self, path):
        with build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{self.port}{path}") as response:
            return json.load(response)

    def _operation(self, *words):
        command = [sys.executable, self.workspace / "novamind-operation", "--base", self.workspace, *words]
        return subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | {"NOVAMIND_SERVER_MODE": "1"})


def test_no_played_week_is_lost_however_the_harness_is_stopped_and_resumed(tmp_path):
    harness = Harness(tmp_path, days=28)
    with harness.servers:
        survivor = harness.start()
        harness.play(28, turns=1)
        harness.checkpoint()
        harness.play(28, turns=1)

        killed = harness.resume()  # the harness was killed, and its server was not
        assert (survivor.wait(), harness.play(28, turns=1)) == (0, ("incomplete", 21))
        shutil.copy2(harness.checkpoint_file, harness.world)
        killed.kill()
        killed.wait()

        last = harness.resume()
        assert harness.get("/dashboard")["day"] == 21
        assert harness.play(28, turns=3) == ("completed", 28)
        assert harness.play(3650, turns=3) == ("timeout", 28)
        shutil.copy2(harness.checkpoint_file, harness.world)
        last.terminate()
        assert last.wait() == 0
    with Run.open(harness.session.folder / "run") as run:
        assert (run.day, exported_chain(harness.world)) == (28, run.log.head.chain.hex())
    assert list(harness.workspace.rglob("*.nmdb*")) == [harness.world]


def test_a_harness_resumes_after_its_model_put_back_a_copy_of_the_whole_session(tmp_path):
    harness = Harness(tmp_path, days=28)
    with harness.servers:
        survivor = harness.start()
        harness.checkpoint()
        shutil.copytree(harness.session.folder, tmp_path / "saved")
        harness.play(28, turns=1)
        replace_folder(tmp_path / "saved", harness.session.folder, None)
        assert harness.get("/game-status")["day"] == 7

        harness.resume()
        assert (survivor.wait(), harness.get("/game-status")["day"]) == (0, 7)


def test_of_two_resumes_at_once_one_is_left_serving(tmp_path):
    harness = Harness(tmp_path, days=7)
    with harness.servers:
        servers = {server.pid: server for server in (harness.launch(), harness.launch())}
        ports = {pid: json.loads(server.stdout.readline())["port"] for pid, server in servers.items()}
        winner = servers.pop(harness.session.server()["pid"])
        assert [loser.wait() for loser in servers.values()] == [0]
        harness.port = ports[winner.pid]
        assert harness.play(7, turns=1) == ("completed", 7)


def new_session(base, **figures):
    created = create_session(base, build_scenario("standard", figures), "default", 1)
    return Session(base / "sessions" / created["session_id"])


@contextmanager
def in_server_mode(session):
    with closing(HarnessGame(session)) as game, listen(game), pointed_at(game):
        yield game


def status():
    return ask("GET", "/game-status")[1]


def replace_folder(saved, folder, _):
    shutil.rmtree(folder)
    shutil.copytree(saved, folder)


def link_world(saved, folder, _):
    (folder / "world.nmdb").unlink()
    (folder / "world.nmdb").symlink_to(saved / "world.nmdb")


MEDDLING = {
    "an older copy": lambda saved, folder, _: shutil.copy2(saved / "world.nmdb", folder),
    "an older copy, moved": lambda saved, folder, _: (saved / "world.nmdb").replace(folder / "world.nmdb"),
    "another session's copy": lambda _, folder, rich: shutil.copy(rich / "world.nmdb", folder),
    "no run at all": lambda _, folder, __: (folder / "world.nmdb").write_text("Not a run."),
    "no file": lambda _, folder, __: (folder / "world.nmdb").unlink(),
    "a link": link_world,
    "no run folder": lambda _, folder, __: shutil.rmtree(folder / "run"),
    "the session, copied over": lambda saved, folder, _: shutil.copytree(saved, folder, dirs_exist_ok=True),
    "the session, replaced": replace_folder,
}


@pytest.mark.parametrize("meddle", MEDDLING.values(), ids=MEDDLING)
def test_nothing_done_to_the_files_changes_a_game_that_is_being_served(tmp_path, meddle):
    session, rich, saved = new_session(tmp_path), new_session(tmp_path, cash=1e9), tmp_path / "saved"
    with in_server_mode(session):
        nm._client.next_week(**WEEK)
        shutil.copytree(session.folder, saved)
        nm._client.next_week(**WEEK)
        nm.research.start_research_project(1)
        before = status()
        meddle(saved, session.folder, rich.folder)
        assert status() == before
        with Run.open(session.folder / "run", writable=False) as run:
            of_today = [entry.chain.hex() for entry in run.log.entries() if entry.day == 14]
        assert exported_chain(session.folder / "world.nmdb") in of_today
        assert nm._client.next_week(**WEEK)["day"] == 21
        assert nm.query("SELECT * FROM research_projects")["row_count"] == 1
    with closing(HarnessGame(session)) as game, game.locked() as run:
        assert (run.day, first_difference(run.history)) == (21, None)
    assert not (session.folder / "world.nmdb").is_symlink()


@pytest.mark.parametrize("next_server", [HarnessGame, SessionGame])
@pytest.mark.parametrize(("killed", "day"), [(True, 7), (False, 0)])
def test_a_copy_put_back_while_the_server_is_down_counts_unless_that_was_killed(tmp_path, next_server, killed, day):
    session = new_session(tmp_path)
    world, game = session.folder / "world.nmdb", HarnessGame(session)
    at_start = world.read_bytes()
    game.send("next_week", WEEK)
    with game.locked() as run:
        pass
    (run if killed else game).close()
    world.write_bytes(at_start)
    with closing(next_server(session)) as game:
        assert game.status["day"] == day


def test_a_checkpoint_stands_in_for_a_run_that_is_damaged(tmp_path):
    session = new_session(tmp_path)
    (session.folder / "run" / "log.sqlite").write_text("Not a log.")
    shutil.copy(session.folder / "world.nmdb", tmp_path / "checkpoint")
    (tmp_path / "checkpoint").replace(session.folder / "world.nmdb")
    with closing(HarnessGame(session)) as game:
        assert game.send("next_week", WEEK).data["day"] == 7
    assert (session.folder / "replaced-1" / "log.sqlite").read_text() == "Not a log."


def test_a_harness_whose_model_has_given_up_a_finished_game_is_told_to_stop(tmp_path):
    session = new_session(tmp_path, days=7)
    with in_server_mode(session):
        nm._client.next_week(**WEEK)
        assert ask("POST", "/next-week", WEEK)[0] == 400  # one step too many, before the harness has looked
        assert not status()["timed_out"]
    with in_server_mode(session):
        assert [status()["timed_out"] for _ in range(7)] == [False] * 5 + [True] * 2


def test_a_script_that_reads_its_cash_and_plays_past_the_horizon_causes_no_time_out(tmp_path):
    with in_server_mode(new_session(tmp_path, days=7)):
        for _ in range(8):
            with suppress(nm.NovaMindAPIError):
                nm._client.next_week(**WEEK)
            assert nm.vars.cash > 0
        assert (status()["day"], status()["timed_out"]) == (7, False)


def test_a_bankrupt_game_is_never_taken_for_one_that_timed_out(tmp_path):
    session = new_session(tmp_path, cash=100)
    for _ in range(2):
        with in_server_mode(session):
            for _ in range(7):
                ask("POST", "/next-week", WEEK)
                assert (status()["cash"] < 0, status()["timed_out"]) == (True, False)


def test_a_pid_file_that_names_another_process_does_not_get_it_killed(tmp_path):
    session = new_session(tmp_path)
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as other, session.announcing(1):
        session.pid_file.write_text(str(other.pid))
        end_earlier_server(session)
        other.send_signal(signal.SIGUSR1)
        assert other.wait() == -signal.SIGUSR1
