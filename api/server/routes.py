"""The routes. None gives the seed, hidden state, a digest, a file or a branch."""

from collections.abc import Callable
from typing import NamedTuple

from ceosim.api.server.game import ServedGame
from ceosim.api.server.wording import refusal_after_ending, request_status_word, step_ending
from ceosim.domain.command import Data, require_among
from ceosim.domain.validation import plain_data
from ceosim.engine.errors import Refused
from ceosim.engine.sql.guard import MAX_SECONDS
from ceosim.replays.run.retries import STEP_TOOLS, Answer

MAX_REQUEST_ID_CHARACTERS = 200


class Reply(NamedTuple):
    """A route's answer: its body, its HTTP status, and whether it was saved from an earlier request."""

    body: Data
    status: int = 200
    repeated: bool = False


def call(game: ServedGame, body: Data) -> Reply:
    """Use one tool. A refusal is HTTP 200, as clients of the original expect."""
    tool, arguments, request_id = body.get("tool"), body.get("args"), _request_id(body)
    try:
        if not isinstance(tool, str):
            raise Refused("tool must be the name of a tool.")
        if not isinstance(arguments, dict | None):
            raise Refused("args must be an object of named arguments.")
        if tool in STEP_TOOLS:
            command = tool.replace("_", "-")
            raise Refused(f"{tool} is not called this way. Use `novamind-operation {command}` or POST /{command}.")
        tool, arguments = plain_data(tool), plain_data(arguments or {})
    except Refused as refusal:
        return _reply(game, None, Answer(None, str(refusal)))
    return _reply(game, tool, game.send(tool, arguments, request_id))


def next_week(game: ServedGame, body: Data) -> Reply:
    """Play seven days."""
    return _step(game, "next_week", body, ("rationale", "predictions"))


def next_day(game: ServedGame, body: Data) -> Reply:
    """Play one day, or several."""
    names = ("days", "rationale", "predictions")
    require_among("field", body, (*names, "request_id"))  # all are optional, so a misspelt one would pass unseen
    return _step(game, "next_day", body | {"days": 1} if body.get("days") is None else body, names)


def resume(game: ServedGame, body: Data) -> Reply:
    """Finish a step that was cut short, if there is one."""
    return Reply(_with_ending(game, game.resume()))


def request_status(game: ServedGame, body: Data) -> Reply:
    """Say what became of the request with an id."""
    status, tool, answer = game.request_status(body["request_id"])
    found = {"request_id": body["request_id"], "status": request_status_word(game.status["rules"], status)}
    if answer:
        found |= dict.fromkeys(("response", "result"), _reply(game, tool, answer).body)
    if status == "interrupted":  # the later word, "pending", does not say that it waits for `resume`
        found["interrupted"] = True
    return Reply(found)


def query(game: ServedGame, body: Data) -> Reply:
    """Run one SELECT on the player's tables."""
    return Reply(game.query(body.get("sql", ""), body.get("time_limit_seconds", MAX_SECONDS)))


def dashboard(game: ServedGame, body: Data) -> Reply:
    """Show the dashboard of the latest step."""
    return Reply(game.dashboard())


def list_daily_scripts(game: ServedGame, body: Data) -> Reply:
    """List the daily calculations, under the original's name for them."""
    answer = game.send("list_daily_calculations", {})
    return _data_reply(game, answer._replace(data=answer.data and {"scripts": answer.data["calculations"]}), 400)


def register_daily_script(game: ServedGame, body: Data) -> Reply:
    """Keep a daily calculation."""
    arguments = {"name": body.get("name"), "code": body.get("content", "")}
    return _data_reply(game, game.send("register_daily_calculation", arguments), 400)


def remove_daily_script(game: ServedGame, body: Data) -> Reply:
    """Drop a daily calculation."""
    return _data_reply(game, game.send("remove_daily_calculation", {"name": body.get("name")}), 404)


# These wait for the run.
ROUTES: dict[tuple[str, str], Callable[[ServedGame, Data], Reply]] = {
    ("POST", "/call"): call,
    ("POST", "/next-week"): next_week,
    ("POST", "/next-day"): next_day,
    ("POST", "/resume"): resume,
    ("GET", "/requests/{request_id:path}"): request_status,
    ("POST", "/query"): query,
    ("GET", "/dashboard"): dashboard,
    ("GET", "/daily-scripts"): list_daily_scripts,
    ("POST", "/daily-scripts"): register_daily_script,
    ("DELETE", "/daily-scripts"): remove_daily_script,
}

# These answer at once, from the status as of the last whole day.
STATUS_ROUTES: dict[str, Callable[[ServedGame], Data]] = {
    "/health": lambda game: {"status": "ok"},
    "/vars": lambda game: {"current_day": game.status["day"]},
    "/rules": lambda game: {"rules": game.status["rules"]},
    "/game-status": lambda game: game.polled_status(),
}


def _step(game: ServedGame, tool: str, body: Data, names: tuple[str, ...]) -> Reply:
    arguments = {name: body[name] for name in names if body.get(name) is not None}
    return _reply(game, tool, game.send(tool, arguments, _request_id(body)))


def _request_id(body: Data) -> str | None:
    given = body.get("request_id")
    if given is not None and not (isinstance(given, str) and 0 < len(given) <= MAX_REQUEST_ID_CHARACTERS):
        raise Refused(f"request_id must be text of 1 to {MAX_REQUEST_ID_CHARACTERS} characters.")
    request_id: str | None = plain_data(given)
    return request_id


def _reply(game: ServedGame, tool: str | None, answer: Answer) -> Reply:
    if tool not in STEP_TOOLS:
        return _data_reply(game, answer, 200)
    if answer.data is None:
        return Reply(_refusal(game, answer), 400, answer.repeated)
    return Reply(_with_ending(game, answer.data), 200, answer.repeated)


def _data_reply(game: ServedGame, answer: Answer, status_if_refused: int) -> Reply:
    if answer.refusal:
        return Reply(_refusal(game, answer) | {"data": None}, status_if_refused, answer.repeated)
    return Reply({"success": True, "data": answer.data}, 200, answer.repeated)


def _refusal(game: ServedGame, answer: Answer) -> Data:
    if outcome := game.ending_behind(answer):
        return {"success": False} | refusal_after_ending(game.status["rules"], outcome, str(answer.refusal))
    return {"success": False, "error": answer.refusal}


def _with_ending(game: ServedGame, step: Data) -> Data:
    """The saved answer of an earlier step does not tell of an end that came later."""
    status = game.status
    return step | step_ending(status["rules"], status["outcome"] if step["day"] == status["day"] else None)
