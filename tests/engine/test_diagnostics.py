import json
import logging
import subprocess
import sys

import structlog

from ceosim.engine.diagnostics import binding, json_formatter, log_diagnostic, log_failure


def test_a_line_has_its_own_facts_and_those_bound_around_it(caplog):
    caplog.set_level(logging.INFO, "ceosim")
    with binding(run="a", day=1), binding(request_id="two\nlines"):
        log_diagnostic("inside", day=2, request_id=None)
    log_diagnostic("outside")
    assert [record.facts for record in caplog.records] == [
        {"event": "inside", "run": "a", "day": 2, "request_id": "two\nlines"},
        {"event": "outside"},
    ]
    assert caplog.messages == [r"inside run='a' day=2 request_id='two\nlines'", "outside"]


def test_a_failure_is_one_json_line_that_keeps_a_secret_if_told_to(caplog):
    try:
        raise ValueError(6 * 7_000_007)
    except ValueError as error:
        log_failure("failed", error)
        log_failure("failed", error, may_hold_secrets=True)
    whole, discreet = (json_formatter().format(record) for record in caplog.records)
    assert "\n" not in whole and json.loads(whole)["exception"].endswith("ValueError: 42000042")
    assert "42000042" not in discreet and __file__ in json.loads(discreet)["exception"]
    assert json.loads(discreet).items() >= {"level": "error", "error": "ValueError"}.items()


def test_a_programs_own_use_of_structlog_is_neither_read_nor_changed(caplog):
    with structlog.testing.capture_logs() as theirs, structlog.contextvars.bound_contextvars(user="ann"):
        configuration = structlog.get_config()
        with binding(run="a"):
            log_diagnostic("ours", logging.WARNING)
            assert structlog.contextvars.get_contextvars() == {"user": "ann"}
        assert (theirs, structlog.get_config()) == ([], configuration)
    assert caplog.records[0].facts == {"event": "ours", "run": "a"}


def test_a_game_that_logs_nothing_does_not_import_structlog():
    code = (
        "import logging, sys; logging.getLogger('ceosim').setLevel('ERROR')\n"  # a first game warns that it compiles
        "from ceosim.api import Simulation; Simulation.create().step(2); sys.exit('structlog' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
