"""What the API's functions share in reading their arguments."""

import os
from collections.abc import Iterable
from pathlib import Path

Location = str | os.PathLike[str]  # a file or a folder
Locations = Location | Iterable[Location]


def optional_path(location: Location | None) -> Path | None:
    """A path that may have been left out."""
    return None if location is None else Path(location)


def paths(locations: Locations) -> list[Path]:
    """One path or several, as a list."""
    return [Path(locations)] if isinstance(locations, str | os.PathLike) else list(map(Path, locations))


def texts(given: str | Iterable[str] | None) -> list[str]:
    """No text, one or several, as a list. A lone text is never taken for its letters."""
    return [] if given is None else [given] if isinstance(given, str) else list(given)
