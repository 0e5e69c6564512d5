"""A contest's board as a page."""

from pathlib import Path

from ceosim.domain.command import Data
from ceosim.replays.evaluation.contest.terms import Weights


def shown_cells(row: Data) -> list[object]:
    """A row of a board, with its scores to two decimals."""
    return [f"{value:.2f}" if isinstance(value, float) else value for value in row.values()]


def write_board_page(
    path: Path, title: str, headings: list[str], rows: list[Data], weights: Weights, seeds: list[str] | None
) -> None:
    """Write the board, how it is scored and, once they may be known, the hidden seeds."""
    from ceosim.replays.output.pages import Section, bullets, details, page, small_print, table, write_page

    method = f"The score is {weights.planning:g} × planning + {weights.execution:g} × execution. "
    if seeds:
        method += f"A track is {weights.public:g} × the mean on public seeds + {weights.hidden:g} × the mean on hidden "
        method += f"seeds + {weights.worst:g} × the worst game."
    else:
        method += "A track is the team's best mean on the public seeds, which may not predict the hidden ones."
    revealed = [details("The hidden seeds", bullets(seeds))] if seeds else []
    standings = Section("Standings", table(headings, map(shown_cells, rows)), small_print(method), *revealed)
    write_page(path, page(title, standings, kind="contest board"))
