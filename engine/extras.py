"""Saying which optional dependencies a feature lacks."""


def needs_extra(feature: str, extra: str) -> str:
    """A clone's own environment has no pip, so both ways are given."""
    ways = f"`make install` for its own .venv, or `pip install '.[{extra}]'` for another"
    return f"{feature} needs the extra `{extra}`. In ceosim's folder, run {ways}."


def needs_extra_apart(feature: str, extra: str) -> str:
    """For an extra that `make install` leaves out, because its pins would hold back the others."""
    way = f"`pip install '.[{extra}]'`, best in an environment of its own"
    return f"{feature} needs the extra `{extra}`. In ceosim's folder, run {way}."
