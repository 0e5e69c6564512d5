"""The games of a sweep, and which of them a results file still lacks."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, product

from ceosim.domain.validation import whole_number
from ceosim.engine.dice import MAX_SEED
from ceosim.engine.errors import Refused
from ceosim.replays.evaluation.results.growing_file import ResultsFile
from ceosim.replays.evaluation.results.result import FINISHED, Result
from ceosim.replays.evaluation.sweeps import grids
from ceosim.replays.evaluation.sweeps.ablations import Ablation
from ceosim.replays.evaluation.sweeps.entrant import Entrant
from ceosim.replays.evaluation.sweeps.game import SweepGame
from ceosim.replays.evaluation.sweeps.grids import MAX_GAMES
from ceosim.replays.evaluation.sweeps.scenarios import NamedScenario

Seeds = int | str | Iterable[int]


@dataclass(frozen=True)
class Sweep:
    """The games of every agent in every scenario on every seed."""

    entrants: Sequence[Entrant]
    scenarios: Sequence[NamedScenario]
    seeds: Sequence[int]
    ablations: Sequence[Ablation] = ()  # that the scenarios make up

    def __post_init__(self) -> None:
        if not self.entrants or not self.scenarios:
            raise Refused("a sweep needs at least one agent, scenario, rule set and horizon.")
        uses = Counter(entrant.name.casefold() for entrant in self.entrants)
        if twice := next((name for name, count in uses.items() if count > 1), None):
            raise Refused(f"two agents are called {twice!r}. Give one another name, as in --agent other=AGENT.")
        grids.check_size(len(self.entrants) * len(self.scenarios) * len(self.seeds))

    @cached_property
    def grid_columns(self) -> list[str]:
        parameters = (name for each in self.entrants for name in grids.columns("parameter", each.parameters))
        return [*dict.fromkeys(parameters), *grids.columns("figure", self.scenarios[0].figures)]

    def keys_by_agent(self) -> list[object]:
        """The games' keys in the order of the agents, then of the scenarios, and then of the seeds."""
        return list(dict.fromkeys(SweepGame(*each).key for each in product(self.entrants, self.scenarios, self.seeds)))

    def repeated_scenarios(self) -> list[str]:
        """A warning for each scenario that is an earlier one under another name."""
        first_names: dict[object, str] = {}
        return [
            f"The scenarios {first!r} and {each.setting.scenario!r} have identical figures. Only the first is played."
            for each in self.scenarios
            if (first := first_names.setdefault(each.setting.key, each.setting.scenario)) != each.setting.scenario
        ]

    def games(self) -> dict[object, SweepGame]:
        """By key, and seed by seed, so that a sweep cut short can still be compared on the seeds it finished."""
        games: dict[object, SweepGame] = {}
        for seed, named_scenario, entrant in product(self.seeds, self.scenarios, self.entrants):
            game = SweepGame(entrant, named_scenario, seed)
            games.setdefault(game.key, game)
        return games

    def unplayed(self, file: ResultsFile, *, retry_failed: bool = False) -> list[SweepGame]:
        games, ids = self.games(), {entrant.name.casefold(): entrant.id for entrant in self.entrants}

        def is_retried(result: Result) -> bool:
            return retry_failed and result.status not in FINISHED and key_of(result) in games

        kept = [result for result in file.read() if not is_retried(result)]
        for result in kept:
            if ids.get(result.agent.casefold(), result.agent_id) != result.agent_id:
                raise Refused(
                    f"{file.path} holds games of {result.agent!r} from before its code or --every changed. "
                    "Choose another --out, or give it a new name, as in --agent v2=AGENT."
                )
        if retry_failed:
            file.remove(is_retried)
        played = set(map(key_of, kept))
        return [game for key, game in games.items() if key not in played]


def seeds_of(given: Seeds) -> list[int]:
    """A count, which stands for the seeds from 1 up; a text for `parse_seeds`; or the seeds themselves."""
    if isinstance(given, str):
        return parse_seeds(given)
    if not isinstance(given, Iterable):
        return list(range(1, whole_number("a count of seeds", given, 1, MAX_GAMES) + 1))
    if not 0 < len(seeds := list(islice(given, MAX_GAMES + 1))) <= MAX_GAMES:
        raise Refused(f"there must be at least one seed, and at most {MAX_GAMES:,}.")
    return checked_seeds(seeds)


def parse_seeds(text: str) -> list[int]:
    """`20` is the seeds 1 to 20. Ranges and lists, such as `101-120` and `7,42`, name the seeds themselves."""
    spans = [re.fullmatch(r"\s*([0-9]{1,40})\s*(?:(?:-|–|\.\.)\s*([0-9]{1,40})\s*)?", part) for part in text.split(",")]
    bounds = [(int(span[1]), int(span[2] or span[1])) for span in spans if span]
    if text.strip().isdecimal() and bounds:
        bounds = [(1, bounds[0][0])]
    if len(bounds) < len(spans) or any(first > last for first, last in bounds):
        raise Refused(f"--seeds takes a count (20), a range (101-120) or a list (7,42), not {text!r:.60}.")
    if sum(last - first + 1 for first, last in bounds) > MAX_GAMES:
        raise Refused(f"--seeds {text:.60} is past the limit of {MAX_GAMES:,} games. For one seed, use --seed.")
    return checked_seeds(seed for first, last in bounds for seed in range(first, last + 1))


def checked_seeds(seeds: Iterable[int]) -> list[int]:
    """The seeds without repeats, refused if any is out of range."""
    return list(dict.fromkeys(whole_number("seed", seed, 0, MAX_SEED) for seed in seeds))


def key_of(result: Result) -> object:
    """The key of the game that gave a result."""
    return result.agent.casefold(), result.setting.key, result.seed
