"""The findings on a composite score, in words and tables."""

from ceosim.replays.evaluation.audit.composite import RANDOM_WEIGHTINGS, Composite
from ceosim.replays.evaluation.audit.log import grouped
from ceosim.replays.evaluation.audit.outline import Part, Table, names, number, percent, track_name, within

_NEARBY_SHARE = 0.1


def describe(found: Composite) -> Part:
    """The audit's part on the composite score."""
    part = Part(
        "Composite score",
        "A term's influence is its share of weight × standard deviation over the teams. It is inert if that is under a "
        "tenth of its share of the weight. A missing value counts as zero; where lower is better, its team is left "
        f"out. Random weights are {RANDOM_WEIGHTINGS:,} seeded, uniform draws for the terms and the tracks.",
    )
    for kind, weights, source in (
        ("Terms", found.term_weights, found.term_weights_source),
        ("Tracks", found.track_weights, found.track_weights_source),
    ):
        if len(weights) > 1:
            formula = " + ".join(f"{weight:.3g} {name}" for name, weight in weights.items())
            part.lines.append(f"{kind}: {formula} ({source}).")
    part.warnings = _warnings(found)
    part.tables = _tables(found)
    return part


def _warnings(found: Composite) -> list[str]:
    warnings = [
        f"The term {one.term} is inert{within(one.track)}: it has {one.weight_share:.0%} of the weight but "
        f"{one.influence:.2%} of the influence, as it only runs from {number(one.lowest)} to {number(one.highest)}."
        for one in found.terms
        if one.inert
    ]
    winners = found.scales[0].winners
    changed = grouped((one for one in found.scales if one.winners != winners), lambda one: names(one.winners))
    if others := [f"{rivals} ({names([one.scale for one in scales])})" for rivals, scales in changed.items()]:
        warnings.append(f"The winner depends on the terms' scales: {names(winners)} as given, but {'; '.join(others)}.")
    changes = [
        (abs(share - sweep.share_now), share, sweep, stretch.winners)
        for sweep in found.sweeps
        for stretch in sweep.stretches
        if not set(winners) & set(stretch.winners)
        for share in (stretch.start, stretch.end)
    ]
    if changes:
        distance, share, sweep, rivals = min(changes, key=lambda change: change[0])
        if round(distance, 9) <= _NEARBY_SHARE:
            warnings.append(
                f"The winner depends on the weights: with {sweep.name} at {share:.0%} instead of "
                f"{sweep.share_now:.0%}, first place goes to {names(rivals)}."
            )
    return warnings


def _tables(found: Composite) -> list[Table]:
    terms = [
        (
            track_name(one.track),
            one.term,
            percent(one.weight_share),
            percent(one.influence),
            f"{number(one.lowest)} to {number(one.highest)}",
            one.teams_moved_without,
            "inert" * one.inert,
        )
        for one in found.terms
    ]
    sweeps = [
        (
            sweep.name,
            f"{sweep.share_now:.0%}",
            ", ".join(f"{names(one.winners)} ({one.start * 100:.0f}–{one.end:.0%})" for one in sweep.stretches),
        )
        for sweep in found.sweeps
    ]
    scales = [
        (
            one.scale,
            names(one.winners),
            names([f"{team} {percent(share)}" for team, share in one.share_of_wins.items()]),
        )
        for one in found.scales
    ]
    board = [(one.place, one.team, number(one.score)) for one in found.board]
    return [
        Table("Influence", ("Track", "Term", "Weight", "Influence", "Range", "Teams moved without it", "Mark"), terms),
        Table("The winner as one weight changes", ("Weight of", "Now", "Winner"), sweeps),
        Table("The winner on other scales", ("Scale", "Winner", "Wins over random weights"), scales),
        Table("The composite board", ("Place", "Team", "Score"), board),
    ]
