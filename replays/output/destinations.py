"""A check that a command's results go to different files, made before the work that produces them."""

from collections.abc import Sequence
from pathlib import Path

from ceosim.engine.errors import Refused


def check_different_files(**paths_by_option: Path | Sequence[Path] | None) -> None:
    """Refuse two options of a command that name one file."""
    options: dict[Path, str] = {}
    for option, paths in paths_by_option.items():
        for path in [paths] if isinstance(paths, Path) else paths or ():
            if (other := options.setdefault(path.resolve(), option)) != option:
                flags = " and ".join(f"--{name.replace('_', '-')}" for name in (other, option))
                raise Refused(f"{flags} both name {path}. Give each a file of its own.")
