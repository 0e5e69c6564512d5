"""Playing day by day."""

import sys
from typing import Annotated

from cyclopts import Parameter

from ceosim.api.cli.options import RunFolder
from ceosim.api.cli.output import JsonFlag, print_json, print_text, progress
from ceosim.domain.catalog import TOOLS
from ceosim.domain.command import Reader
from ceosim.domain.notes.scripts import CODE_RUNNERS
from ceosim.domain.views.dashboard.text import dashboard_text
from ceosim.engine.store.connection import is_protected
from ceosim.engine.store.disk_log import LOG_FILE
from ceosim.replays.input.calls import parse_call
from ceosim.replays.run.run import Run


def do(
    folder: RunFolder,
    call: Annotated[str, Parameter(help="A tool call. 'get_tool_documentation()' lists the tools.")],
    /,
    *,
    json: JsonFlag = False,
) -> None:
    """The tool's result is printed as JSON, with or without --json."""
    parsed = parse_call(call)
    only_looks = issubclass(TOOLS[parsed.tool], Reader) and is_protected(folder / LOG_FILE)
    with Run.open(folder, writable=not only_looks) as run:
        if parsed.tool in CODE_RUNNERS:
            from ceosim.api.server.player_code import run_player_code

            print_json(run_player_code(run, *parsed))
        else:
            print_json(run.call(*parsed))


def step(
    folder: RunFolder, /, *, days: Annotated[int, Parameter(help="How many days to play.")] = 1, json: JsonFlag = False
) -> None:
    """If the last step was cut short, this is taken as a retry, and finishes that one instead."""
    with Run.open(folder) as run:
        unfinished = run.history.unfinished_step()
        with progress("Playing", unfinished.target_day if unfinished else run.day + days) as show:
            if unfinished:
                print(f"Finishing the step to day {unfinished.target_day}, which was cut short.", file=sys.stderr)
                run.resume(show)
            else:
                run.step(days, on_day=show)
        _show_dashboard(run, json)


def status(folder: RunFolder, /, *, json: JsonFlag = False) -> None:
    with Run.open(folder, writable=False) as run:
        _show_dashboard(run, json)


def _show_dashboard(run: Run, json: bool) -> None:
    if json:
        print_json(run.dashboard() | {"digest": run.world.digest()})
    else:
        print_text(dashboard_text(run.dashboard()))
