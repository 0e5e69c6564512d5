"""The commands that start, show and stop sessions."""

import json
import os
from argparse import Namespace
from contextlib import suppress

from .._client import _get
from .._transport import PORT_VARIABLE, Data, NovaMindAPIError, server_is_named
from .sessions import Home, Session


def show(result: Data, *, indented: bool = True) -> None:
    """Print a result as JSON."""
    print(json.dumps(result, indent=2 if indented else None))


def new_session(home: Home, options: Namespace) -> None:
    """Start a new game."""
    game = {name: getattr(options, name) for name in ("days", "seed", "cash", "scenario", "rules")}
    _become(home.engine("create", base=str(home.base), **game))


def start_server(home: Home, options: Namespace) -> None:
    """Serve a session in the foreground, until SIGTERM or SIGINT."""
    _become(home.engine("serve", folder=str(home.session(options.session).folder), on_demand=False))


def status(home: Home, options: Namespace) -> None:
    """Show the day, and whether the server is up."""
    if _is_guest(home):
        show(_guests_status(home))
        return
    facts = _standing(home.session(options.session))
    if facts["server_running"]:
        os.environ[PORT_VARIABLE] = str(facts["port"])
        with suppress(NovaMindAPIError):  # it may be just ending
            facts |= _live_facts()
    show(facts)


def history(home: Home, options: Namespace) -> None:
    """Show the latest steps, scripts and queries."""
    entries = [] if _is_guest(home) or options.tail < 1 else home.session(options.session).history()[-options.tail :]
    show({"history": entries, "count": len(entries)}, indented=bool(entries))


def list_sessions(home: Home, options: Namespace) -> None:
    """List the games in this folder."""
    names = ("session_id", "seed" if home.server_mode else "created_at", "current_day", "total_days", "status")
    rows = [{name: facts.get(name) for name in names} for facts in map(_standing, home.sessions())]
    show({"sessions": rows} if home.server_mode else {"sessions": rows, "count": len(rows)})


def stop(home: Home, options: Namespace) -> None:
    """Stop the session's server. The next command that needs it starts it again."""
    if _is_guest(home):
        result: Data = {"message": "The server belongs to whoever started it, and keeps running."}
    elif pid := home.session(options.session).stop_server():
        result = {"stopped_pid": pid}
    else:
        result = {"message": "No server is running."}
    show({"success": True} | result, indented=False)


def _is_guest(home: Home) -> bool:
    return server_is_named() and not home.server_mode


def _become(command: list[str]) -> None:
    os.execv(command[0], command)


def _standing(session: Session) -> Data:
    facts, server = session.facts(), session.server()
    state = "running" if server else "created" if facts.get("status") == "created" else "stopped"
    return facts | {"status": state, "server_running": bool(server)} | (server or {})


def _live_facts() -> Data:
    game = _get("/game-status")
    return {"current_day": game["day"]} | {name: game.get(name) for name in ("total_days", "outcome", "scored")}


def _guests_status(home: Home) -> Data:
    """A session here adds its facts only if the server is its own."""
    live = _live_facts() | {"status": "running", "server_running": True}
    port = os.environ.get(PORT_VARIABLE, "").strip()
    if not port.isdecimal():
        return live
    own = [facts for facts in map(_standing, home.sessions()) if facts.get("port") == int(port)]
    return (own[0] if own else {}) | live | {"server_port": int(port)}
