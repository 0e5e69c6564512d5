"""The first page: the folder's runs as a family tree, and the way to start a game."""

from nicegui import ui

from ceosim.api.app.frame import Visit, address, page
from ceosim.api.app.pieces import box, button, card, link, progress_bar, refusal_notice, text
from ceosim.api.app.runs.agent_games import games_in_hand
from ceosim.api.app.runs.family_tree import FamilyTree
from ceosim.api.app.runs.new_game import NewGame
from ceosim.api.app.work import unhurried

_LIST_EVERY_SECONDS = 2


@page("/", "Runs")
async def runs_page(visit: Visit) -> None:
    folder, new_game = visit.folder, NewGame(visit.folder)
    with box("split") as heading:
        with box("run-title"):
            text("Runs", tag="h1")
            text(str(folder.root), "soft")
        button("New game", new_game.open, "primary")
    games, invitation = box("stack"), _invitation(new_game)
    with card() as listing:
        tree = FamilyTree()
    games_shown: list[tuple[str, str | None]] = []

    def show_games() -> None:
        if games_shown != (now := [(name, game.failure) for name, game in games_in_hand.items()]):
            games_shown[:] = now
            with games.clear():
                for name, failure in now:
                    _game_in_hand(name, failure)

    async def show_runs() -> None:
        runs = await folder.listing()
        tree.show(runs)
        for element in (heading, listing):
            element.set_visibility(bool(runs))
        invitation.set_visibility(not runs)

    for unknown_yet in (listing, invitation):
        unknown_yet.set_visibility(False)
    # A timer waits for the browser, so NiceGUI sends the page now, and scripts load while the folder is read.
    ui.timer(0.3, show_games)
    await show_runs()
    ui.timer(_LIST_EVERY_SECONDS, unhurried(show_runs), immediate=False)


def _game_in_hand(name: str, failure: str | None) -> None:
    game = games_in_hand[name]
    with card(), box("game-in-hand"):
        if failure:
            refusal_notice(f"{name} has stopped: {failure}")
            button("Dismiss", lambda: games_in_hand.pop(name, None))
        else:
            progress_bar(game.job, f"Playing {name}", "days")
            link("Watch", address("/replay", run=name), "button")


def _invitation(new_game: NewGame) -> ui.element:
    with card().classes("invitation") as invitation:
        text("Run a company for 500 days", tag="h1")
        text(
            "You have $1,000,000, a product and no customers. Set prices, advertise, do research and strike deals. "
            "Afterwards you can rewind to any day, see what was hidden, and try another way.",
            tag="p",
        )
        with box("cluster"):
            button("Play a game yourself", new_game.open, "primary")
            button("Watch an agent play", lambda: new_game.open(agent="baseline"))
        text(f"There are no runs yet in {new_game.folder.root}", "soft")
    return invitation
