"""Showing diagnostics on stderr while a command runs, as text or as JSON."""

import io
import logging
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr
from typing import Literal, TextIO, cast

from ceosim.engine.diagnostics import LOGGER_NAME, json_formatter, log_diagnostic

LogFormat = Literal["text", "json"]


@contextmanager
def showing_diagnostics(log_format: LogFormat) -> Iterator[None]:
    """Show every diagnostic until the block ends. As JSON, whatever else Python prints to stderr becomes one too."""
    logger, handler = logging.getLogger(LOGGER_NAME), logging.StreamHandler(sys.stderr)
    level, propagate = logger.level, logger.propagate
    logger.addHandler(handler)
    logger.setLevel(logging.DEBUG)
    logger.propagate = False  # a library may add a handler of its own to the root, which would show each line twice
    try:
        with ExitStack() as stack:
            if log_format == "json":
                handler.setFormatter(json_formatter())
                handler.handleError = lambda record: None  # type: ignore[method-assign]  # it would print to stderr
                printed = stack.enter_context(_PrintedLines(sys.stderr))
                stack.enter_context(redirect_stderr(cast(TextIO, printed)))
            yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)
        logger.propagate = propagate


class _PrintedLines(io.TextIOBase):
    """A stand-in for stderr, which logs each line that is written to it."""

    encoding = "utf-8"

    def __init__(self, stderr: TextIO) -> None:
        self._stderr = stderr
        self._unfinished_line = ""

    def write(self, text: str) -> int:
        *lines, self._unfinished_line = (self._unfinished_line + text).split("\n")
        for line in filter(str.strip, lines):
            log_diagnostic(line, printed=True)
        return len(text)

    def fileno(self) -> int:
        return self._stderr.fileno()

    def close(self) -> None:
        self.write("\n")
