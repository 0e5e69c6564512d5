"""Turns for a scripted model, and what a text environment makes of them with no adapter in between."""

from ceosim.api import TextEnvironment

QUERY = {"name": "query", "arguments": {"sql": "SELECT COUNT(*) AS customers FROM subscriptions"}}
END_WEEK = {"name": "next_week", "arguments": {}}


def set_price(dollars):
    return {"name": "set_prices", "arguments": {"A": dollars}}


def played_directly(situation, turns, **options):
    """The opening, a step for each turn, and the episode's whole reward if it is then abandoned."""
    game = TextEnvironment(**options)
    opening = game.reset(situation)
    steps = [game.step(turn) for turn in turns]
    total, step = sum(step.reward for step in steps), steps[-1] if steps else None
    while not (step and step.done):
        step = game.step()
        total += step.reward
    return opening, steps, total
