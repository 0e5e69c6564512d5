import http.server
import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from served_games import RUNAWAY, WEEK, answer, ask, held_after, new_run, send, serving, until

import novamind_api as nm
from ceosim.api.server import create_scored_run
from ceosim.domain.catalog import TOOLS
from ceosim.domain.scenario.building import build_scenario
from ceosim.engine.errors import DamagedLog, Refused
from ceosim.replays.run.run import Run
from ceosim.replays.run.verify import first_difference


@pytest.fixture(scope="module")
def shared_game(tmp_path_factory):
    with serving(new_run(tmp_path_factory.mktemp("served") / "run")) as game:
        yield game


@pytest.fixture
def game(shared_game, monkeypatch):
    for name, value in shared_game.environment.items():
        monkeypatch.setenv(name, value)
    return shared_game


def digest(game):
    with game.locked() as run:
        return run.world.digest()


def is_busy(game):
    return game.idle_seconds() == 0


def test_the_routes_answer_in_the_shapes_of_the_original():
    with serving(new_run()):
        assert ask("GET", "/health") == (200, {"status": "ok"})
        assert ask("GET", "/vars") == (200, {"current_day": 0})
        status = ask("GET", "/game-status")[1]
        assert status.items() >= {"day": 0, "cash": 1e6, "subscribers": 0, "timed_out": False}.items()
        assert ask("POST", "/call", {"tool": "set_capacity_tier", "args": {"capacity_tier": 1}}) == (
            200,
            {"success": True, "data": {"tier": 1, "capacity_units": 200_000, "cost_per_day": 215}},
        )
        code, stepped = ask("POST", "/next-week", WEEK)
        assert (code, list(stepped), stepped["day"]) == (200, ["success", "day", "dashboard"], 7)
        nm.pricing.set_prices(A=77)
        assert ask("GET", "/dashboard") == (200, {"dashboard": stepped["dashboard"], "day": 7})
        assert ask("POST", "/next-day")[1]["day"] == 8
        assert ask("POST", "/query", {"sql": 'SELECT amount FROM ledger WHERE category = "initial_funding"'}) == (
            200,
            {"success": True, "columns": ["amount"], "rows": [{"amount": 1e6}], "row_count": 1},
        )
        kept = ask("POST", "/daily-scripts", {"name": "a.py", "content": "pass"})
        assert kept == (200, {"success": True, "data": {"name": "a.py", "registered": True}})
        assert ask("GET", "/daily-scripts")[1] == {"success": True, "data": {"scripts": [{"name": "a.py", "size": 4}]}}
        assert ask("DELETE", "/daily-scripts", {"name": "a.py"})[1] == {"success": True, "data": {"removed": "a.py"}}


def week_with(**changes):
    return WEEK | {"predictions": WEEK["predictions"] | changes}


@pytest.mark.parametrize(
    ("route", "body", "status", "named"),
    [
        ("POST /call", b'{"tool": ', 400, "not valid JSON"),
        ("POST /call", b"\xff\xfe\xfd", 400, "not valid JSON"),
        pytest.param("POST /call", b"[" * 100_000, 400, "not valid JSON", id="deep"),
        pytest.param("POST /call", b" " * (2**24 + 1), 413, "16 MiB", id="large"),
        ("POST /call", [], 400, "JSON object"),
        ("POST /call", {"tool": 3}, 200, "tool must be"),
        ("POST /call", {"tool": "\ud800"}, 200, "Unicode"),
        ("POST /call", {"tool": "set_price"}, 200, "Did you mean 'set_prices'"),
        ("POST /call", {"tool": "set_prices", "args": [1]}, 200, "args must be"),
        ("POST /call", {"tool": "set_prices", "args": {"A": "12"}}, 200, "A (given '12')"),
        ("POST /call", {"tool": "set_prices", "args": {"A": True}}, 200, "A (given True)"),
        ("POST /call", {"tool": "set_prices", "args": {"A": float("nan")}, "request_id": "nan"}, 200, "A (given nan)"),
        ("POST /call", {"tool": "set_prices", "args": {"A": 10**400}, "request_id": "huge"}, 200, "A (given inf)"),
        ("POST /call", {"tool": "set_prices", "request_id": 5}, 400, "request_id"),
        ("POST /call", {"tool": "next_week", "args": WEEK}, 200, "POST /next-week"),
        ("POST /next-week", {}, 400, "rationale"),
        ("POST /next-week", WEEK | {"rationale": " "}, 400, "blank"),
        ("POST /next-week", WEEK | {"predictions": 4}, 400, "predictions"),
        ("POST /next-week", week_with(cash_4wk={"point": 1}), 400, "cash_4wk"),
        ("POST /next-week", week_with(cash_1wk={"point": 1, "lower": 2, "upper": 3}), 400, "lower <= point"),
        ("POST /next-week", week_with(cash_1wk={"point": "nan", "lower": 0, "upper": 3}), 400, "cash_1wk"),
        ("POST /next-day", {"days": 0}, 400, "days"),
        ("POST /next-day", {"day": 3}, 400, "Did you mean 'days'"),
        ("POST /query", {}, 400, "empty"),
        ("POST /query", {"sql": 1}, 400, "sql must be text"),
        ("POST /query", {"sql": "SELECT c_max FROM customers"}, 400, "no such column"),
        ("POST /query", {"sql": "DELETE FROM ledger"}, 403, "only read"),
        ("POST /query", {"sql": RUNAWAY, "time_limit_seconds": 0.05}, 400, "time limit"),
        ("POST /daily-scripts", {"content": ""}, 400, "name"),
        ("DELETE /daily-scripts", {"name": "none"}, 404, "none"),
        ("POST /reinitialize", {}, 404, "no such route"),
        ("GET /call", None, 404, "POST /call"),
    ],
)
def test_a_bad_request_is_refused_by_name_and_changes_nothing(game, route, body, status, named):
    before = digest(game)
    code, reply = ask(*route.split(), body)
    assert (code, reply.get("success", False)) == (status, False)
    assert named in reply["error"]
    assert digest(game) == before


def test_status_is_answered_during_a_long_step_as_of_the_last_whole_day(game):
    start = nm.vars.current_day
    with held_after(start + 3) as reached:
        stepping = send("POST", "/next-week", WEEK | {"request_id": "long"})
        reached.wait()
        status = ask("GET", "/game-status")[1]
        assert nm.vars.current_day == status["day"] == start + 3
        assert nm._client.request_status("long")["status"] == "running"
    assert answer(stepping)[1]["day"] == start + 7
    [then] = nm.query(f"SELECT SUM(amount) AS cash FROM ledger WHERE day <= {start + 3}")["rows"]
    assert status["cash"] == pytest.approx(then["cash"])


def test_a_runaway_query_leaves_status_readable_and_ends_when_its_client_hangs_up(game):
    querying = send("POST", "/query", {"sql": RUNAWAY})
    until(lambda: is_busy(game))
    assert ask("GET", "/game-status")[0] == 200
    assert is_busy(game)
    querying.close()
    with ThreadPoolExecutor() as pool:
        assert pool.submit(nm.query, "SELECT 1 AS one").result(timeout=30)["rows"] == [{"one": 1}]


def test_ending_the_server_stops_a_runaway_query():
    with serving(new_run()) as game:
        querying = send("POST", "/query", {"sql": RUNAWAY})
        until(lambda: is_busy(game))
    assert "server is ending" in answer(querying)[1]["error"]


def test_eight_clients_at_once_corrupt_nothing(tmp_path):
    def client(number):
        for turn in range(3):
            nm.marketing.set_targeted_ad_spend({"search_ads": {"S1": 10 * number + turn}})
            nm._client.next_day()
            nm._client.next_day(request_id=f"everyone-{turn}")
            nm.query("SELECT SUM(amount) FROM ledger")

    with serving(new_run(tmp_path / "run")):
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(client, range(8)))
        assert nm.vars.current_day == 8 * 3 + 3
        assert nm.query("SELECT * FROM config_overrides")["row_count"] == 8 * 3
        assert nm.query("SELECT SUM(amount) AS cash FROM ledger")["rows"][0]["cash"] == pytest.approx(nm.vars.cash)
    with Run.open(tmp_path / "run") as run:
        assert first_difference(run.history) is None


@pytest.mark.parametrize(
    ("figures", "day", "outcome", "why"),
    [({"days": 10}, 10, "horizon", "horizon"), ({"cash": 700}, 9, "bankrupt", "bankrupt")],
)
def test_after_the_end_play_is_refused_and_reading_works(figures, day, outcome, why):
    with serving(new_run(**figures)):
        ask("POST", "/next-week", WEEK)
        assert ask("POST", "/next-week", WEEK)[1]["day"] == day
        for route, body in (("/next-week", WEEK), ("/call", {"tool": "set_prices", "args": {"A": 1}})):
            status, reply = ask("POST", route, body)
            assert status < 500 and why in reply["error"]
        status = ask("GET", "/game-status")[1]
        assert (status["day"], status["outcome"], status["cash"] < 0) == (day, outcome, outcome == "bankrupt")
        assert nm.query("SELECT * FROM service_day")["row_count"] == day
        assert nm.analytics.get_dashboard()["outcome"] == outcome


@pytest.mark.parametrize(
    "headers",
    [{"Origin": "null"}, {"Host": "rebound.test:80"}, {"Host": "localhost.test"}, {"Sec-Fetch-Site": "same-site"}],
)
def test_what_only_a_browser_sends_is_refused(game, headers):
    day = nm.vars.current_day
    assert ask("POST", "/next-day", **headers)[0] == ask("GET", "/dashboard", **headers)[0] == 403
    assert nm.vars.current_day == day


def test_a_web_page_cannot_drive_the_server(game, chromium):
    class BlankPage(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()

    day, address = nm.vars.current_day, f"http://127.0.0.1:{game.environment['NOVAMIND_API_PORT']}/next-day"
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), BlankPage) as site, chromium.new_page() as tab:
        threading.Thread(target=site.serve_forever, args=(0.01,), daemon=True).start()
        tab.goto(f"http://127.0.0.1:{site.server_port}/")
        for attempt in (
            "url => { fetch(url, {method: 'POST', mode: 'no-cors', body: '{}'}).catch(() => {}) }",
            "url => { document.body.innerHTML = `<form method=post action=${url}>`; document.forms[0].submit() }",
        ):
            with tab.expect_response(address) as seen:
                tab.evaluate(attempt, address)
            assert seen.value.status == 403
        site.shutdown()
    assert nm.vars.current_day == day


def test_a_scored_game_gives_away_no_secret(tmp_path, monkeypatch):
    run = create_scored_run(build_scenario("standard", {}), tmp_path / "private")
    secrets = {str(run.world.seed), f"{run.world.seed:x}", str(tmp_path)}
    assert run.world.seed.bit_length() > 90
    with serving(run) as game:
        replies = [ask("POST", "/next-week", WEEK | {"request_id": "one"}), ask("GET", "/requests/one")]
        secrets |= {digest(game), run.log.head.chain.hex()}
        replies += [ask("POST", "/call", {"tool": name, "args": tool.example}) for name, tool in TOOLS.items()]
        replies += [ask("GET", path) for path in ("/game-status", "/vars", "/dashboard", "/branch", "/log.sqlite")]
        tables = nm._client.call("list_all_tables")["tables"]
        replies += [
            ask("POST", "/query", {"sql": f"SELECT * FROM {table}"}) for table in (*tables, "pragma_database_list")
        ]
        secrets.add(digest(game))
        for fault, status in (
            (ValueError(secrets), 500),
            (DamagedLog(secrets), 500),
            (Refused(f"{run.folder} is full"), 400),
        ):

            def fail(*_, fault=fault):
                raise fault

            monkeypatch.setattr(run, "query", fail)
            replies.append(ask("POST", "/query", {"sql": "SELECT 1"}))
            assert replies[-1][0] == status
        assert ask("GET", "/game-status")[1]["scored"]
    assert [secret for secret in secrets if secret in json.dumps(replies)] == []


def test_the_log_says_whether_a_run_is_scored_and_a_branch_is_not(tmp_path):
    create_scored_run(build_scenario("standard", {}), tmp_path / "run", public_seed=3).close()
    with Run.open(tmp_path / "run") as run, run.branch() as branch, new_run() as plain:
        assert (run.world.seed, run.history.scored) == (3, True)
        assert not branch.history.scored
        assert not plain.history.scored
