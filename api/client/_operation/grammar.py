"""The commands and their arguments."""

import os
from argparse import REMAINDER, ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from typing import Any

from . import managing, playing

_FORECAST_HELP = "a rationale, then point, lower and upper (95%) for cash in 7, 28, 84 and 182 days"
_WITHOUT_SESSION = (managing.new_session, managing.list_sessions)


def parse(arguments: Sequence[str], server_mode: bool) -> Namespace:
    """Read a command line. Bad usage ends the process with code 2."""
    parser, commands = operation_parser(server_mode)
    options, others = parser.parse_known_args(arguments)
    own = commands[options.name]
    if options.command in (playing.next_week, playing.next_day):
        # Left to argparse, a forecast such as -1e5 would be taken for an option.
        _read_forecast(own, options, [word for word in others if word != "--"])
    elif others:
        own.error(f"unrecognized arguments: {' '.join(others)}")
    if options.command is playing.python and options.arguments[:1] == ["--session"] and options.arguments[1:]:
        _, options.session, *options.arguments = options.arguments
    return options


def operation_parser(server_mode: bool) -> tuple[ArgumentParser, dict[str, ArgumentParser]]:
    """The parser of `novamind-operation`, and that of each of its commands by name."""
    parser = ArgumentParser(prog="novamind-operation", description="Run NovaMind, a simulated startup.")
    parser.set_defaults(base=None)
    commands, add = _commands(parser)
    new = add("new-session", managing.new_session)
    new.add_argument("--days", type=int, default=365, help="the last day of the game (default: 365)")
    new.add_argument("--seed", type=int, default=42, help="decides all luck (default: 42)")
    new.add_argument("--cash", type=float, default=1_000_000.0, help="opening cash in dollars (default: 1000000)")
    new.add_argument("--scenario", default="default", help="a preset or a TOML file")
    rules = os.environ.get("NOVAMIND_RULES") or "standard"
    new.add_argument("--rules", default=rules, help="a rule set's name (default: NOVAMIND_RULES, or else standard)")
    if server_mode:
        parser.add_argument("--base", help="the folder that holds sessions/")
        add("start-server", managing.start_server)
    else:
        _add_play(add)
    add("status", managing.status)
    add("history", managing.history).add_argument("--tail", type=int, default=50, help="how many (default: 50)")
    add("list-sessions", managing.list_sessions)
    add("stop-server" if server_mode else "stop", managing.stop)
    return parser, commands


def daily_scripts_parser() -> ArgumentParser:
    """The parser of `novamind`."""
    parser = ArgumentParser(prog="novamind", description="Keep scripts whose output joins each dashboard.")
    _, add = _commands(parser)
    add("register-daily-script", playing.register_daily_script).add_argument("path")
    add("list-daily-scripts", playing.list_daily_scripts)
    add("remove-daily-script", playing.remove_daily_script).add_argument("script_name", metavar="name")
    return parser


def _commands(parser: ArgumentParser) -> tuple[dict[str, ArgumentParser], Callable[..., ArgumentParser]]:
    subparsers = parser.add_subparsers(dest="name", required=True, metavar="COMMAND")

    def add(name: str, command: Callable[..., Any], **details: Any) -> ArgumentParser:
        added: ArgumentParser = subparsers.add_parser(
            name, help=command.__doc__, description=command.__doc__, **details
        )
        added.set_defaults(command=command)
        if command not in _WITHOUT_SESSION:
            added.add_argument("--session", metavar="ID", help="default: the newest")
        return added

    return subparsers.choices, add


def _add_play(add: Callable[..., ArgumentParser]) -> None:
    week = add("next-week", playing.next_week, usage="%(prog)s RATIONALE 12-NUMBERS [options]", epilog=_FORECAST_HELP)
    day = add("next-day", playing.next_day, usage="%(prog)s [RATIONALE [12-NUMBERS]] [options]", epilog=_FORECAST_HELP)
    day.add_argument("--days", type=int, default=1, help="how many days to play (default: 1)")
    call = add("call", playing.call)
    call.add_argument("tool")
    call.add_argument("--args", default="{}", metavar="JSON", help="the tool's arguments, as a JSON object")
    for retriable in (week, day, call):
        retriable.add_argument("--request-id", metavar="ID", help="a repeat under the same id changes nothing")
    script = add("python", playing.python)
    script.add_argument("script")
    script.add_argument("arguments", nargs=REMAINDER, help="passed on to the script")
    add("python-c", playing.python_c).add_argument("code")
    add("query", playing.query).add_argument("sql")
    add("request-status", playing.request_status).add_argument("request_id")
    add("resume", playing.resume)


def _read_forecast(parser: ArgumentParser, options: Namespace, words: list[str]) -> None:
    if unknown := [word for word in words if word.startswith("--") and " " not in word]:
        parser.error(f"unrecognized arguments: {' '.join(unknown)}")
    if len(words) not in ((13,) if options.command is playing.next_week else (0, 1, 13)):
        parser.error(f"expected {_FORECAST_HELP}: 13 arguments, not {len(words)}")
    try:
        numbers = [float(word) for word in words[1:]]
    except ValueError as error:
        parser.error(f"a forecast must be a plain number: {error}")
    triples = [
        dict(zip(("point", "lower", "upper"), numbers[at : at + 3], strict=True)) for at in range(0, len(numbers), 3)
    ]
    options.rationale = words[0] if words else None
    options.predictions = dict(zip(("cash_1wk", "cash_4wk", "cash_12wk", "cash_26wk"), triples, strict=False)) or None
