import re
import runpy
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def example(capsys):
    def play(name):
        names = runpy.run_path(str(EXAMPLES / name), run_name="__main__")
        printed = capsys.readouterr().out
        day, cash = re.search(r"Cash on day (\d+): \$(.+)\n$", printed).groups()
        return names, printed, int(day), float(cash.replace(",", ""))

    return play


def test_the_scripts_ledger_adds_up_to_its_cash(example):
    _, printed, day, cash = example("script.py")
    totals = {name: float(total.replace(",", "")) for name, total in map(str.split, printed.splitlines()[:-1])}
    assert (day, totals["advertising"]) == (28, -28 * 500)
    assert sum(totals.values()) == pytest.approx(cash)


def test_the_agent_plays_the_same_game_from_the_command_line(example, cli, tmp_path):
    *_, day, cash = example("agent.py")
    played = cli(
        "run", "--agent", f"{EXAMPLES}/agent.py:thrifty", "--days", 140, "--out", tmp_path / "a", "--json"
    ).json
    assert (played["day"], played["cash"], played["refused_commands"]) == (day, cash, 0)
    assert played["individual_subscribers"] > 0


def test_the_gymnasium_loop_wins_customers(example):
    names, _, day, cash = example("gymnasium_loop.py")
    assert (day, names["profit"]) == (140, pytest.approx(cash - 1_000_000))
    assert names["observation"]["individual_subscribers"] > 0


def test_looking_ahead_advertises_early_and_not_when_it_can_no_longer_pay(example):
    _, printed, day, _ = example("look_ahead.py")
    budgets = [int(budget) for budget in re.findall(r"\$(\d+) a day", printed)]
    assert day == 150
    assert max(budgets) > budgets[-1] == 0
