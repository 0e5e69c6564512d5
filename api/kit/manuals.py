"""The player's manuals, made from the definitions of the tools, the tables and the commands."""


def manuals() -> dict[str, str]:
    """By path under `docs/`."""
    return {}
