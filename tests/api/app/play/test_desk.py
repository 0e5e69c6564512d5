from types import SimpleNamespace

from ceosim.api import Simulation
from ceosim.api.app.play.desk import Desk


def test_the_daily_figures_are_read_again_only_when_the_run_has_changed():
    sim, run = Simulation.create(days=3), SimpleNamespace(version=1)
    desk = Desk(run, view=None)
    assert desk.series(sim) is desk.series(sim)
    assert desk.series(sim, by_group=True) == sim.series(by_group=True)
    sim.step(1)
    run.version += 1
    assert [row["day"] for row in desk.series(sim)] == [0, 1]
