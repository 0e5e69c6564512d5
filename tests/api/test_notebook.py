from ceosim.api import Simulation, run
from ceosim.api.server import create_scored_run
from ceosim.domain.scenario.building import build_scenario


def test_a_game_shows_where_it_stands_until_it_is_closed():
    sim = Simulation.create(days=9, cash=1234)
    assert repr(sim) == "<Simulation in memory: day 0 of 9, in play, cash $1,234.00, standard rules>"
    assert "seed 42" in sim._repr_html_()
    sim.close()
    assert (repr(sim), sim._repr_html_()) == ("<Simulation in memory: closed>", None)


def test_neither_a_scored_game_nor_a_player_shows_the_seed():
    sim, seen = Simulation(create_scored_run(build_scenario(), None, 987654321)), []
    sim.play(seen.append, until=1)
    assert "987654321" not in repr(sim) + sim._repr_html_() + repr(seen[0])
    assert not hasattr(seen[0], "_repr_html_")


def test_in_a_browser_it_draws_its_figures_and_a_folders_name_stays_text(browse, tmp_path):
    with run("baseline", tmp_path / "<img src=x>&", days=10) as sim:
        (page := tmp_path / "cell.html").write_text(f"<meta charset=utf-8>{sim._repr_html_()}", encoding="utf-8")
        tab = browse(page, width=360)
        assert tab.locator("polyline").count() == 3
        for text in ("<img src=x>&", "Day 10 of 10", f"${sim.cash:,.0f}", f"{sim.series()[-1]['subscribers']:,}"):
            assert text in tab.inner_text("body")
