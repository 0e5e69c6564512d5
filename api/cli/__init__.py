"""The `ceosim` command. Each subcommand is imported only when it is called."""

import io
import logging
import shlex
import sys
from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from typing import Annotated, Any

from cyclopts import App, CycloptsError, Group, Parameter, UnusedCliTokensError

from ceosim.api.cli.diagnostics import LogFormat, showing_diagnostics
from ceosim.engine.diagnostics import log_diagnostic, log_failure
from ceosim.engine.errors import DamagedLog, Refused

# heading in the help: name: (where it lives under ceosim.api.cli, what it does)
COMMANDS: dict[str, dict[str, tuple[str, str]]] = {
    "Play": {
        "app": ("browser_app:app", "Play, watch, rewind and ask what if, in a browser."),
        "run": ("games:run", "Play a whole game under an agent, and save it."),
        "new": ("games:new", "Start a game to play by hand."),
        "do": ("by_hand:do", "Use a tool, as in 'set_prices(A=12)'."),
        "step": ("by_hand:step", "Play one or more days, and show the dashboard."),
        "status": ("by_hand:status", "Show a run's dashboard."),
        "query": ("query:query", "Run SQL on a run's tables."),
        "resume": ("games:resume", "Finish a step that was cut short, or let an agent play a run on."),
        "scenario": ("games:scenario", "Show a scenario's figures, and list the presets."),
    },
    "Look back": {
        "report": ("report:report", "Write an HTML page about one run or several."),
        "why": ("why:why", "Tell a run's turning points, and why customers were lost."),
        "log": ("past:log", "List a run's events, or tell one customer's story."),
        "truth": ("past:truth", "Show what was hidden from the player, by day and group."),
        "score": ("score:score", "Measure how a run went, and how its player behaved."),
        "export": ("export:export", "Write a run's tables as CSV, its commands as a plan, or runs as datasets."),
        "replay": ("games:replay", "Rebuild a run from its log and play it again, checking every day."),
        "recover": ("branches:recover", "Copy the intact days of a damaged run into a new one."),
    },
    "Ask what if": {
        "branch": ("branches:branch", "Make a run of its own from any day of another."),
        "whatif": ("whatif:whatif", "Measure what a change on some day would have done to final cash."),
        "explain": ("whatif:explain", "Rank a run's decisions by what final cash would have been without each."),
        "diff": ("branches:diff", "Show where two runs part, and split the cash gap by category and group."),
    },
    "Let others play": {
        "episode": ("episode:episode", "Let a language model play a scored game."),
        "mcp": ("mcp:mcp", "Let an MCP client play, over stdin and stdout."),
        "serve": ("drop_in:serve", "Serve a game over HTTP, scored if you wish."),
        "kit": ("drop_in:kit", "Write novamind-operation and the player's manuals into a folder."),
    },
    "Compare and judge": {
        "sweep": ("sweep:sweep", "Play agents × seeds × scenarios on every core, or on a cluster."),
        "leaderboard": ("leaderboard:leaderboard", "Rank agents, and say which of them can be told apart."),
        "tune": ("tune:tune", "Search an agent's parameters on training seeds, and report on held-out ones."),
        "contest": ("contest:app", "Run a contest, with public and hidden seeds."),
        "audit": ("audit:audit", "Check whether a contest's boards can be trusted."),
        "cases": ("cases:app", "Have written decisions reviewed blind, and hold the ratings against cash."),
    },
}


def _shown_default(value: object) -> Any:
    """None keeps a default that says nothing out of the help."""
    return None if value is None or value is False or value == () else str(value)


app = App(
    name="ceosim",
    help="Run, replay and branch CEO-Bench games.",
    version=lambda: import_module("importlib.metadata").version("ceosim"),  # slow to import
    default_parameter=Parameter(negative=(), show_default=_shown_default),
    result_action="return_value",
)
for _heading, _commands in COMMANDS.items():
    _group = Group.create_ordered(_heading)
    for _place, (_name, (_target, _help)) in enumerate(_commands.items()):
        app.command(f"ceosim.api.cli.{_target}", name=_name, help=_help, group=_group, sort_key=_place)
for _flag in ("--help", "--version"):
    app[_flag].group = "Parameters"


@app.meta.default
def _launch(
    *tokens: Annotated[str, Parameter(show=False, allow_leading_hyphen=True)],
    verbose: Annotated[bool, Parameter(help="Log each call, step, request, job and failure to stderr.")] = False,
    log_format: Annotated[
        LogFormat | None, Parameter(help="Log as --verbose does: as text, or as one JSON object a line.")
    ] = None,
) -> int:
    command = partial(app, tokens, exit_on_error=False, print_error=False)
    if not (verbose or log_format):
        return _exit_code(command, _print_error)
    with showing_diagnostics(log_format or "text"):
        if log_format != "json":
            return _exit_code(command, _print_error)
        try:
            return _exit_code(command, partial(log_diagnostic, level=logging.ERROR))
        except Exception as error:
            log_failure("the command failed", error)
            return 1


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit code: 0 done, 1 refused or a failed check, 2 bad usage, 130 interrupted."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # as stderr does, for what the locale cannot spell
    return _exit_code(partial(app.meta, arguments, exit_on_error=False, print_error=False), _print_error)


def _exit_code(command: Callable[[], object], show_error: Callable[[str], None]) -> int:
    def fail(cause: object, code: int) -> int:
        show_error(" ".join(str(cause).splitlines()))
        return code

    try:
        code = command()
    except UnusedCliTokensError as error:
        return fail(f"did not expect {shlex.join(error.unused_tokens or ())}. --help lists the options.", 2)
    except CycloptsError as error:
        return fail(error, 2)
    except BrokenPipeError:
        return 0
    except DamagedLog as error:
        return fail(f"{error} `ceosim recover RUN --out DIR` saves the days that are intact.", 1)
    except Refused as error:
        return fail(error, 1)
    except OSError as error:
        return fail(f"cannot use {error.filename}: {error.strerror}." if error.filename else error, 1)
    except KeyboardInterrupt:
        return fail("interrupted", 130)
    return code if isinstance(code, int) else 0


def _print_error(cause: str) -> None:
    print("Error:", cause, file=sys.stderr)
