"""Keeping the changed game as a branch in the folder."""

from ceosim.api import Refused, Simulation
from ceosim.api.app.folder import SavedRun
from ceosim.api.app.forms.form import choice_field, labelled, text_field
from ceosim.api.app.forms.wording import as_sentence
from ceosim.api.app.frame import address
from ceosim.api.app.pieces import box, button, card, link, notice, standing
from ceosim.api.app.whatif.long_work import PageWork
from ceosim.api.app.whatif.question import Asked
from ceosim.api.results import RunInfo


class Keeping:
    """A card that saves what was asked as a run, once, and then leads on to it."""

    def __init__(self, run: SavedRun, asked: Asked, work: PageWork) -> None:
        self._run, self._asked, self._work = run, asked, work
        self._kept: tuple[str, int] | None = None  # the name and last day, so that a second click does nothing
        stops = {
            run.info["days"]: "The end of the game",
            asked.until: f"Day {asked.until}, as compared",
            asked.settled_day: f"Day {asked.settled_day}, to play by hand",
        }
        with card("Keep it as a branch", "The changed game becomes a run of its own, with this run's luck."):
            with box("keep-fields"):
                with labelled("Name"):
                    name = run.folder.free_name(f"{run.name.rpartition('/')[2][:50]}-what-if")
                    self._name = text_field("Name of the branch", name).without_auto_validation()
                with labelled("Play it up to"):
                    self._stop = choice_field("Play it up to", dict(sorted(stops.items())), asked.settled_day)
                self._button = button("Keep", self._keep)
            self._name.on("keydown.enter", self._keep, args=[])
            self._outcome = box("stack")

    async def _keep(self) -> None:
        asked, name, until = self._asked, (self._name.value or "").strip(), self._stop.value
        if self._work.is_busy or (name, until) == self._kept:
            return
        self._name.error = None
        try:
            path = self._run.folder.new_path(name)
            with self._work.job(self._button, self._outcome.clear(), "Playing the branch", "days") as job:

                def keep(sim: Simulation) -> RunInfo:
                    with sim.what_if_branch(
                        asked.day,
                        path,
                        do=asked.do,
                        drop=asked.drop,
                        shocks=asked.shocks,
                        agent=asked.agent,
                        until=until,
                        on_progress=job.report,
                    ) as branch:
                        return branch.info()

                info = await self._run.study(keep, saves=True)
                self._kept = name, until
                if not self._outcome.is_deleted:
                    self._lead_on(name, info)
        except Refused as refusal:
            self._name.error = as_sentence(self._run.folder.explained(refusal))

    def _lead_on(self, name: str, info: RunInfo) -> None:
        with self._outcome:
            notice(f"Kept as {name}. {standing(info)[0]}.", "good")
            with box("cluster"):
                if not info["outcome"]:
                    link("Play on", address("/play", run=name), "button primary")
                link("Compare the two", address("/compare", run=[self._run.name, name]), "button")
                link("Replay", address("/replay", run=name), "button")
