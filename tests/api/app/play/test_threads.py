import pytest

from ceosim.api import Simulation, rule_sets
from ceosim.api.app.play.threads import COUNTER, Sorting, Thread, read_trays


@pytest.mark.parametrize("rules", rule_sets())
def test_a_counter_offer_is_read_as_the_deal_that_closes(rules):
    sim = Simulation.create(rules=rules, changes={"start.quality": 1})
    sim.pricing.set_prices(C=79)
    sim.pricing.set_usage_quotas(C=1e6)
    sim.pricing.set_model_tiers(C=5)
    sim.marketing.set_targeted_ad_spend({"linkedin": {"E1": 40_000}})
    sim.step(4)
    leads = read_trays(sim, with_accounts=False)["yours"]
    sim.enterprise.send_enterprise_deal([[lead.customer_id, [["C", 45]]] for lead in leads])
    assert {thread.words for thread in read_trays(sim, with_accounts=False)["theirs"]} == {
        "You offered C at $45.00 a seat."
    }
    sim.step(6)
    counters = Sorting(kind=COUNTER).matching(read_trays(sim, with_accounts=False)["yours"])
    sim.enterprise.send_enterprise_deal([[thread.customer_id, [thread.counter]] for thread in counters])
    sim.step(6)
    paid = {account.customer_id: account.words for account in read_trays(sim, with_accounts=True)["accounts"]}
    closed = [thread for thread in counters if thread.customer_id in paid]
    assert closed
    assert all(paid[thread.customer_id] == f"Pays ${thread.counter[1]:.2f} a seat." for thread in closed)


def test_a_filter_drops_from_the_selection_whatever_it_hides():
    threads = [Thread(number, f"E{number % 2 + 1}", number, "New lead", "") for number in range(1, 7)]
    sorting = Sorting(group="E1", order="Most seats first", selected={1, 2, 3, 4, 99})
    assert [thread.customer_id for thread in sorting.matching(threads)] == [6, 4, 2]
    assert sorting.selected == {2, 4}
