import io
import json
import re
import sys

import pytest

from ceosim.api.cli import COMMANDS
from ceosim.api.cli.output import print_json
from ceosim.domain.scenario.rule_sets import rule_set_names


def test_an_unknown_subcommand_is_one_line_of_bad_usage(cli):
    finished = cli("frobnicate")
    assert finished.code == 2
    assert "frobnicate" in finished.err
    assert finished.err.count("\n") == 1


@pytest.mark.parametrize("command", ["audit", "leaderboard", "report", "score"])
def test_a_missing_argument_is_bad_usage(cli, command):
    assert cli(command).code == 2


def test_a_stray_argument_is_named(cli):
    finished = cli("run", "baseline")
    assert (finished.code, finished.err) == (2, "Error: did not expect baseline. --help lists the options.\n")


def test_the_help_lists_commands_in_the_order_of_use(cli):
    names = [name for commands in COMMANDS.values() for name in commands]
    assert re.findall(r"^\W (\w+)  ", cli("--help").out, re.MULTILINE) == names


def test_the_help_shows_only_defaults_that_say_something(cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    assert re.findall(r"\[default:\s*(.*?)\]", cli("new", "--help").out) == ["42", "standard"]


def test_the_help_lists_every_rule_set(cli):
    unwrapped = " ".join(cli("new", "--help").out.replace("│", " ").split())
    assert f"One of: {', '.join(rule_set_names())}." in unwrapped


def test_a_missing_file_is_named_in_words(cli, tmp_path):
    cli("contest", "create", tmp_path / "cup")
    finished = cli("contest", "submit", tmp_path / "cup", tmp_path / "lost.py", "--team", "a")
    assert finished.err == f"Error: cannot read {tmp_path / 'lost.py'}: No such file or directory.\n"


def test_a_table_cut_short_by_its_reader_is_no_failure(cli, tmp_path, monkeypatch):
    def hang_up(text):
        if text:
            raise BrokenPipeError

    with monkeypatch.context() as patch:
        patch.setattr("sys.stdout.write", hang_up)
        assert cli("new", tmp_path / "run").code == 0


def test_json_is_utf_8_under_an_ascii_locale(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), encoding="ascii"))
    print_json({"team": "Zoë"})
    assert json.loads(sys.stdout.buffer.getvalue()) == {"team": "Zoë"}
