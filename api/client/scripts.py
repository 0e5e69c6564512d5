"""Keeping and running your own code. The game keeps it, and it runs here. The manual is docs/api/scripts.json."""

from typing import Any

from ._names import tool


@tool
def python_exec(code: str) -> Any:
    """Run code in which `nm` and `query` are defined. Returns `{stdout, stderr, exit_code, timed_out}`."""


@tool
def register_script(name: str, code: str) -> Any:
    """Keep code under a name. Returns `{name, registered}`."""


@tool
def run_script(name: str) -> Any:
    """Run a kept script, as `python_exec` does. Returns `{stdout, stderr, exit_code, timed_out}`."""


@tool
def list_scripts() -> Any:
    """List the kept scripts. Returns `{scripts}`, each with its `name` and `size`."""


@tool
def delete_script(name: str) -> Any:
    """Drop a kept script. Returns `{removed}`."""


@tool
def register_daily_calculation(name: str, code: str) -> Any:
    """Keep code whose output joins the dashboard after every step. Returns `{name, registered}`."""


@tool
def list_daily_calculations() -> Any:
    """List the daily calculations. Returns `{calculations}`, each with its `name` and `size`."""


@tool
def remove_daily_calculation(name: str) -> Any:
    """Drop a daily calculation. Returns `{removed}`."""
