"""Arguments that several subcommands take."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from ceosim.domain.scenario.rule_sets import DEFAULT_RULE_SET, rule_set_names
from ceosim.engine.errors import Refused

if TYPE_CHECKING:
    from ceosim.domain.scenario import Scenario
    from ceosim.replays.input.data_files import ScenarioSource

RunFolder = Annotated[Path, Parameter(help="The run's folder.")]
AsOfDay = Annotated[int | None, Parameter(help="Go back to this day, before the player's actions on it.")]
Seed = Annotated[int, Parameter(help="Decides all luck; up to 128 bits.")]
Every = Annotated[int, Parameter(help="Days between the agent's decisions.")]
Workers = Annotated[int | None, Parameter(help="Processes to play in; by default all cores, unless the job is small.")]
AllWorkers = Annotated[int | None, Parameter(help="Processes to play in; by default one for each core.")]
Cluster = Annotated[str | None, Parameter(help="The address of a Dask scheduler, to play on its workers.")]
Assignments = Annotated[
    tuple[str, ...], Parameter(name="--set", help="Change one figure, as key=value. May be repeated.", json_list=False)
]
Shocks = Annotated[
    tuple[str, ...],
    Parameter(name="--shock", help="An extra competitor launch, as DAY=SIZE: 120=0.05. May be repeated."),
]
AGENT_HELP = "A built-in agent (idle, random, baseline, strong), a plan file (.json, .toml), or file.py:name."
RULES_HELP = f"The rule set. One of: {', '.join(rule_set_names())}."
NoSandboxFlag = Annotated[bool, Parameter(help="Run the model's code with your own rights. Play is then unscored.")]


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class GameOptions:
    days: Annotated[int | None, Parameter(help="The horizon; 500 unless a plan or scenario says otherwise.")] = None
    cash: Annotated[float | None, Parameter(help="Opening cash in dollars; by default 1,000,000.")] = None
    rules: Annotated[str, Parameter(help=RULES_HELP)] = DEFAULT_RULE_SET
    scenario: Annotated[str | None, Parameter(help="A preset (see `ceosim scenario`) or a file (.toml, .json).")] = None
    assignments: Assignments = ()

    def build(self, wishes: "ScenarioSource" = None) -> "Scenario":
        """`wishes` are a plan's figures, which every option overrides."""
        from ceosim.replays.input.data_files import load_scenario, parse_assignments

        changes = parse_assignments(self.assignments)
        return load_scenario(self.rules.lower(), wishes, self.scenario, changes, days=self.days, cash=self.cash)


DEFAULT_GAME = GameOptions()


def parse_shocks(texts: tuple[str, ...]) -> dict[int, float]:
    """Shocks on one day add up."""
    shocks: dict[int, float] = {}
    for text in texts:
        day, _, size = text.partition("=")
        try:
            shocks[int(day)] = shocks.get(int(day), 0) + float(size)
        except ValueError:
            raise Refused(f"a shock is DAY=SIZE, as in 120=0.05, not {text!r:.40}.") from None
    return shocks
