"""Tool calls, queries and steps."""

import os
import sys
from types import TracebackType
from typing import Any

from ._transport import Data, exchange, require_success
from ._transport import NovaMindAPIError as NovaMindAPIError

_READERS = ("get_", "list_", "describe_")  # safe to repeat, so they need no request id
_CODE_RUNNERS = ("python_exec", "run_script")


def call(tool_name: str, args: Data | None = None, request_id: str | None = None) -> Data:
    """Use a tool by name, and return its data. A repeat under one `request_id` changes nothing."""
    if request_id is None and not str(tool_name).startswith((*_READERS, *_CODE_RUNNERS)):
        request_id = _new_request_id()
    reply = exchange("POST", "/call", {"tool": tool_name, "args": args or {}, "request_id": request_id})
    data: Data = require_success(reply, request_id)["data"]
    if tool_name in _CODE_RUNNERS and not reply.repeated:
        from ._running import run_code

        return run_code(data["code"])
    return data


def query(sql: str) -> Data:
    """Run one SELECT. Returns `{success, columns, rows, row_count}`, where each row is a dict."""
    result = require_success(exchange("POST", "/query", {"sql": sql}))
    for remark in ("warning", "hint"):
        if remark in result:
            print(result[remark], file=sys.stderr)
    return result


def next_week(predictions: Data | None = None, rationale: str | None = None, request_id: str | None = None) -> Data:
    """Play seven days. Both the forecasts and the rationale are required. Returns `{success, day, dashboard}`."""
    return _step("/next-week", {"rationale": rationale, "predictions": predictions}, request_id)


def next_day(
    predictions: Data | None = None, rationale: str | None = None, request_id: str | None = None, days: int = 1
) -> Data:
    """Play one day, or some other number. Forecasts and a rationale are optional."""
    return _step("/next-day", {"rationale": rationale, "predictions": predictions, "days": days}, request_id)


def resume() -> Data:
    """Finish a step that was cut short, if there is one. Returns `{success, day, dashboard, resumed}`."""
    return _post("/resume")


def request_status(request_id: str) -> Data:
    """Say what became of the request with this id.

    `status` is "unknown", "running", "interrupted" or "done", and the last comes with the `result`. Under rule sets
    other than `standard` and `original`, it is "unknown", "pending" or "completed".
    """
    from urllib.parse import quote

    return _get(f"/requests/{quote(request_id, safe='')}")


def get_vars() -> Data:
    """Returns `{current_day}`."""
    return _get("/vars")


class _Variables:
    """The day and the cash. Each is fetched when it is read."""

    @property
    def current_day(self) -> int:
        return int(get_vars()["current_day"])

    @property
    def cash(self) -> float:
        return float(_get("/game-status")["cash"])

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"vars has current_day and cash, and no {name!r}. See analytics.get_dashboard().")


vars = _Variables()


def print_refusals_without_traceback() -> None:
    """Make an uncaught `NovaMindAPIError` print as one line."""
    usual = sys.excepthook

    def hook(kind: type[BaseException], error: BaseException, traceback: TracebackType | None) -> None:
        if isinstance(error, NovaMindAPIError):
            print(f"NovaMindAPIError: {error}", file=sys.stderr)
        else:
            usual(kind, error, traceback)

    sys.excepthook = hook


def _step(path: str, arguments: Data, request_id: str | None) -> Data:
    request_id = _new_request_id() if request_id is None else request_id
    reply = exchange("POST", path, arguments | {"request_id": request_id})
    result = require_success(reply, request_id)
    if (calculations := result.pop("calculations", None)) and not reply.repeated:
        from ._running import with_calculations

        result["dashboard"] = with_calculations(result["dashboard"], calculations)
    return result


def _new_request_id() -> str:
    return os.urandom(12).hex()


def _get(path: str) -> Data:
    return _raw("GET", path, None)


def _post(path: str, body: Data | None = None) -> Data:
    return _raw("POST", path, body or {})


def _delete(path: str, body: Data | None = None) -> Data:
    return _raw("DELETE", path, body or {})


def _raw(method: str, path: str, body: Data | None) -> Data:
    """Whatever comes with HTTP 200, a tool's refusal included."""
    reply = exchange(method, path, body)
    return reply.body if reply.status == 200 else require_success(reply, (body or {}).get("request_id"))
