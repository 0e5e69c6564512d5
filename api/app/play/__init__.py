"""Running the company by hand. A `Desk` holds one tab's drafts and makes its moves, and a `Screen` shows it."""

from ceosim.api.app.folder import SavedRun
from ceosim.api.app.frame import Visit, run_page
from ceosim.api.app.play.screen import Screen


@run_page("/play", tab="Play")
async def play_page(visit: Visit, run: SavedRun) -> None:
    await Screen(run).open(visit.query.get("section", ""))
