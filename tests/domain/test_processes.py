import pytest
from small_games import one_account, one_lead, payments, still_game

from ceosim.api import Simulation
from ceosim.domain.play import Phase
from ceosim.engine.clock import NEVER, Clock


@pytest.fixture
def waits(monkeypatch):
    """The days that processes ask to be woken on, by phase."""
    asked, at = {phase: [] for phase in Phase}, Clock.at

    def noting(clock, day, phase, **news):
        asked[phase].append(day)
        return at(clock, day, phase, **news)

    monkeypatch.setattr(Clock, "at", noting)
    return asked


def test_billing_and_negotiation_never_wake_without_customers(waits):
    Simulation.create(seed=1).step(10)
    assert waits[Phase.BILLING] == waits[Phase.NEGOTIATION] == [NEVER]


def test_negotiation_sleeps_until_a_lead_times_out(waits):
    sim = still_game()
    one_lead(sim)
    sim.step(10)
    assert set(waits[Phase.NEGOTIATION]) == {8, NEVER}
    assert sim.enterprise.list_negotiations()["negotiations"] == []


def test_billing_sleeps_from_one_billing_day_to_the_next(waits):
    sim = still_game()
    account = one_account(sim)
    sim.step(30)
    assert waits[Phase.BILLING] == [NEVER, 1, 31, 61]
    assert list(payments(sim, account)) == [31]


def test_starting_a_project_wakes_only_its_own_process(waits):
    sim = Simulation.create(seed=1)
    sim.step()
    due_day = sim.research.start_research_project(1)["expected_completion_day"]
    sim.step()
    assert (waits[Phase.PROJECTS], waits[Phase.STUDIES]) == ([NEVER, due_day], [NEVER])
