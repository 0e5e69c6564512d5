"""Looking back at a run, day by day."""

from ceosim.api import format_money
from ceosim.api.app.folder import SavedRun
from ceosim.api.app.frame import Visit, run_page
from ceosim.api.app.pieces import Line, SqlConsole, Tile, TimeChart, card, tiles


@run_page("/replay", tab="Replay")
async def replay_page(visit: Visit, run: SavedRun) -> None:
    days, day = await run.read(lambda sim: sim.series()), visit.day(run)
    tiles([Tile("Cash", format_money(days[day]["cash"])), Tile("Subscribers", f"{days[day]['subscribers']:,}")])
    with card():
        TimeChart("Cash", [Line("Cash", [row["cash"] for row in days])], money=True)
    with card("Tables"):
        SqlConsole(run, lambda: day)
