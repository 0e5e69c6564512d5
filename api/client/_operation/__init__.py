"""The `novamind-operation` command. Agents start it thousands of times, so it never loads the engine itself."""

import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from .._transport import NovaMindAPIError
from . import grammar
from .sessions import Home


def main(arguments: Sequence[str] | None = None, kit: Path | None = None, engine_python: str = "") -> int:
    """Run `novamind-operation`.

    Sessions are kept in the kit's folder or, for the installed command, in the working directory.

    Exit codes: 0 done, 1 failed, 2 bad usage.
    """
    server_mode = os.environ.get("NOVAMIND_SERVER_MODE") == "1"
    options = grammar.parse(sys.argv[1:] if arguments is None else arguments, server_mode)
    base = Path(options.base or kit or os.environ.get("NOVAMIND_WORKSPACE") or ".").absolute()
    return _reporting(lambda: options.command(Home(base, engine_python, server_mode), options))


def daily_scripts_main(arguments: Sequence[str] | None = None) -> int:
    """The `novamind` command."""
    options = grammar.daily_scripts_parser().parse_args(arguments)
    home = Home(Path(os.environ.get("NOVAMIND_WORKSPACE") or ".").absolute(), "", server_mode=False)
    return _reporting(lambda: options.command(home, options))


def _reporting(command: Callable[[], int | None]) -> int:
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(encoding="utf-8")  # the dashboard is not ASCII, and sandboxes often set no locale
    try:
        return command() or 0
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (NovaMindAPIError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
