"""Diagnostics: lines that tell whoever runs ceosim what it is doing. They are no part of a run's log.

structlog renders them, and they go to the standard `ceosim` logger, which shows warnings and no more unless asked.
structlog's global configuration and context belong to the program that uses ceosim, and are neither read nor changed.
"""

import logging
import traceback
from collections.abc import Iterator, Mapping, MutableMapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from types import MappingProxyType
from typing import Any

LOGGER_NAME = "ceosim"

Facts = MutableMapping[str, Any]

is_logged = logging.getLogger(LOGGER_NAME).isEnabledFor

_bound: ContextVar[Mapping[str, object]] = ContextVar("bound_facts", default=MappingProxyType({}))


def log_diagnostic(message: str, level: int = logging.INFO, **facts: object) -> None:
    """Write one line, with these facts and those that are bound. A fact that is None is left out."""
    if is_logged(level):
        _logger().log(level, message, **facts)


def log_failure(message: str, error: BaseException, *, may_hold_secrets: bool = False) -> None:
    """Write an error with its traceback. If it may hold secrets, only its class and its place in the code are given."""
    name = type(error).__name__
    if may_hold_secrets:
        places = "".join(traceback.format_tb(error.__traceback__))
        log_diagnostic(message, logging.ERROR, error=name, exception=places + name)
    else:
        log_diagnostic(message, logging.ERROR, error=name, exc_info=error)


@contextmanager
def binding(**facts: object) -> Iterator[None]:
    """Add facts to every line written inside the block, also by threads and tasks that inherit its context."""
    token = _bound.set({**_bound.get(), **facts})
    try:
        yield
    finally:
        _bound.reset(token)


def facts_of(record: logging.LogRecord) -> Facts:
    """A record as data: its message under `event`, its facts, and any traceback under `exception`."""
    facts = dict(getattr(record, "facts", None) or {"event": record.getMessage()})
    if record.exc_info:
        facts["exception"] = logging.Formatter().formatException(record.exc_info)
    return facts


def json_formatter() -> logging.Formatter:
    """A formatter that makes one JSON object of each record."""
    from structlog import processors, stdlib

    return stdlib.ProcessorFormatter(
        processors=[
            lambda _logger, _level, given: {**facts_of(given["_record"]), "exc_info": given.get("exc_info")},
            processors.format_exc_info,
            stdlib.add_log_level,
            processors.TimeStamper("iso"),
            processors.JSONRenderer(default=str),
        ]
    )


@cache
def _logger() -> Any:
    import structlog  # slow to import, and most runs log nothing

    as_text = structlog.dev.ConsoleRenderer(colors=False, pad_event_to=0, sort_keys=False, repr_native_str=True)

    def as_record(logger: Any, level: str, facts: Facts) -> Any:
        error = facts.pop("exc_info", None)
        return (as_text(logger, level, dict(facts)),), {"exc_info": error, "extra": {"facts": facts}}

    return structlog.stdlib.BoundLogger(logging.getLogger(LOGGER_NAME), [_add_bound_facts, as_record], {})


def _add_bound_facts(_logger: Any, _level: str, facts: Facts) -> Facts:
    pairs = [("event", facts["event"]), *_bound.get().items(), *facts.items()]
    return {name: value for name, value in pairs if value is not None}
