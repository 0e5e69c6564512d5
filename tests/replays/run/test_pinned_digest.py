import pytest
from pinned_game import PINNED, play


@pytest.mark.parametrize("rules", PINNED)
def test_a_full_game_has_its_pinned_digest(rules):
    sim = play(rules)
    assert (sim.day, sim.digest) == (500, PINNED[rules])
    happened = {type(event).__name__ for _, event in sim._run.history.events()}
    assert happened >= {
        *("BillsPaid", "AdsShown", "SupportWorked", "SubscribersReconsidered", "EnterprisesMoved", "OffersSent"),
        *("CompetitorLaunched", "SurgeBegan", "CeoPostJudged", "PreferencesDrifted", "ProjectFinished"),
    }
