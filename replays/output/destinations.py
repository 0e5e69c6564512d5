"""A check that a command's results go to different files, made before the work that produces them."""

from pathlib import Path

from ceosim.engine.errors import Refused


def check_different_files(**paths_by_option: Path | None) -> None:
    """Refuse two options of a command that name one file."""
    options: dict[Path, str] = {}
    for option, path in paths_by_option.items():
        if path and (other := options.setdefault(path.resolve(), option)) != option:
            raise Refused(f"--{other} and --{option} both name {path}. Give each a file of its own.")
