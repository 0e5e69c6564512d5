"""Finding scenarios whose difference changed nothing."""

from collections import defaultdict
from collections.abc import Iterable

from ceosim.replays.evaluation.results.result import FINISHED, Result, Setting, distinct_labels
from ceosim.replays.output.labels import counted


def identical_scenarios(results: Iterable[Result]) -> list[str]:
    """A warning for each set of scenarios in which the same agents and seeds ended on the same day with the same cash.

    It goes by cash and not by digests, which also differ over hidden state that never reached the company.
    """
    settings: dict[object, Setting] = {}
    endings: dict[object, set[object]] = defaultdict(set)
    for each in results:
        if each.status in FINISHED and each.seed is not None:
            settings.setdefault(each.setting.key, each.setting)
            endings[each.setting.key].add((each.agent.casefold(), each.seed, each.survival_days, each.final_cash))
    alike: dict[frozenset[object], list[str]] = defaultdict(list)
    for key, label in zip(settings, distinct_labels(list(settings.values())), strict=True):
        alike[frozenset(endings[key])].append(repr(label))
    return sorted(
        f"The scenarios {' and '.join(sorted(labels))} gave identical games: the same final cash, to the cent, "
        f"in {counted(len(games), 'game')} each. What differs between them changed nothing for these agents."
        for games, labels in alike.items()
        if len(labels) > 1
    )
