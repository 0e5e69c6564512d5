"""Diagnostics go through structlog to the standard `ceosim` logger: warnings on stderr, and no more unless asked."""

import logging
from functools import cache
from typing import Any

LOGGER_NAME = "ceosim"

is_logged = logging.getLogger(LOGGER_NAME).isEnabledFor


def log_diagnostic(message: str, level: int = logging.INFO, **facts: object) -> None:
    if is_logged(level):
        _logger().log(level, message, **facts)


note = log_diagnostic


@cache
def _logger() -> Any:
    import structlog  # slow to import, and most runs log nothing

    renderer = structlog.dev.ConsoleRenderer(colors=False, pad_event_to=0)
    return structlog.wrap_logger(
        logging.getLogger(LOGGER_NAME), processors=[renderer], wrapper_class=structlog.stdlib.BoundLogger
    )
