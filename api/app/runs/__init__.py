"""The first page: the folder's runs as a family tree."""

from ceosim.api.app.frame import Visit, address, page
from ceosim.api.app.pieces import card, link, text


@page("/", "Runs")
async def runs_page(visit: Visit) -> None:
    text("Runs", tag="h1")
    with card():
        for run in await visit.folder.listing():
            link(run["name"], address("/replay", run=run["name"]))
