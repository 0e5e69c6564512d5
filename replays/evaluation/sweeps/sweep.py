"""Playing whatever a results file still lacks of a sweep."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product

from ceosim.domain.day.opening import RULES_VERSION
from ceosim.domain.validation import whole_number
from ceosim.engine.dice import MAX_SEED
from ceosim.engine.errors import Refused
from ceosim.replays.evaluation.jobs import Failure, Job, Pool
from ceosim.replays.evaluation.results.growing_file import ResultsFile, Row
from ceosim.replays.evaluation.results.result import FINISHED, Result
from ceosim.replays.evaluation.sweeps.entrant import Entrant
from ceosim.replays.evaluation.sweeps.game import NamedScenario, SweepGame, warm_up, why_unloadable

MAX_GAMES = 100_000


@dataclass(frozen=True)
class Sweep:
    """The games of every agent in every scenario on every seed."""

    entrants: Sequence[Entrant]
    scenarios: Sequence[NamedScenario]
    seeds: Sequence[int]

    def __post_init__(self) -> None:
        names = [entrant.name.casefold() for entrant in self.entrants]
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise Refused(f"two agents are called {twice!r}. Give one another name, as in --agent other=AGENT.")
        if (size := len(self.entrants) * len(self.scenarios) * len(self.seeds)) > MAX_GAMES:
            raise Refused(f"{size:,} games are past the limit of {MAX_GAMES:,} for one sweep.")

    def games(self) -> dict[object, SweepGame]:
        """By key, and seed by seed, so that a sweep cut short can still be compared on the seeds it finished."""
        games: dict[object, SweepGame] = {}
        for seed, named_scenario, entrant in product(self.seeds, self.scenarios, self.entrants):
            games.setdefault(
                (entrant.name.casefold(), named_scenario.setting.key, seed), SweepGame(entrant, named_scenario, seed)
            )
        return games

    def results_in(self, file: ResultsFile) -> list[Result]:
        games = self.games()
        return [result for result in file.read() if _key(result) in games]

    def unplayed(self, file: ResultsFile, *, retry_failed: bool = False) -> list[SweepGame]:
        games, ids = self.games(), {entrant.name.casefold(): entrant.id for entrant in self.entrants}

        def is_retried(result: Result) -> bool:
            return retry_failed and result.status not in FINISHED and _key(result) in games

        kept = [result for result in file.read() if not is_retried(result)]
        for result in kept:
            if ids.get(result.agent.casefold(), result.agent_id) != result.agent_id:
                raise Refused(
                    f"{file.path} holds games of {result.agent!r} from before its code or --every changed. "
                    "Choose another --out, or give it a new name, as in --agent v2=AGENT."
                )
        if retry_failed:
            file.remove(is_retried)
        played = set(map(_key, kept))
        return [game for key, game in games.items() if key not in played]


def play_games(games: Sequence[SweepGame], pool: Pool, limit_seconds: float) -> Iterator[Row]:
    """A row for each game, as it ends. An agent that cannot even be loaded is refused before any game."""
    prepare = partial(warm_up, RULES_VERSION)
    users_own = dict.fromkeys(game.entrant for game in games if game.entrant.attribute)
    for _, why in pool.run((own, Job(partial(why_unloadable, own), limit_seconds, prepare)) for own in users_own):
        if isinstance(why, str):
            raise Refused(why)
    for game, row in pool.run((game, Job(game.play, limit_seconds, prepare)) for game in games):
        yield game.row({}, row) if isinstance(row, Failure) else row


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


def _key(result: Result) -> object:
    return result.agent.casefold(), result.setting.key, result.seed
