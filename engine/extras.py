"""Saying which optional dependencies a feature lacks."""


def needs_extra(feature: str, extra: str) -> str:
    """A clone's own environment has no pip, so both ways are given."""
    ways = f"`make install` for its own .venv, or `pip install '.[{extra}]'` for another"
    return f"{feature} needs the extra `{extra}`. In ceosim's folder, run {ways}."
