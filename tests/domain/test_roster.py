import random

import pytest

from ceosim.domain.state.customer import Status
from ceosim.domain.state.enterprise_ids import EnterpriseIds
from ceosim.domain.state.roster import COHORT_COUNT, ENTERPRISES, Roster


def join(roster, cohort, ids, status=Status.SUBSCRIBED):
    rows = roster.extend(cohort, len(ids), max(ids))
    assert not any(rows.tobytes())
    rows["customer_id"], rows["status"] = ids, status
    roster.settle(cohort)


def leave(roster, cohort, ids):
    roster.rows["status"][roster.row_of[ids]] = Status.GONE
    roster.settle(cohort)


def subscriber_ids(roster):
    return roster.rows["customer_id"][roster.subscribers].tolist()


def test_subscribers_are_listed_by_cohort_and_then_by_id_without_the_leads():
    roster = Roster()
    join(roster, ENTERPRISES, [2], Status.LEAD)
    join(roster, ENTERPRISES, [3])
    join(roster, 7, [4, 5])
    join(roster, 0, [6])
    assert subscriber_ids(roster) == [6, 4, 5, 3]
    assert roster.cohort(ENTERPRISES)["customer_id"].tolist() == [2, 3]


def test_a_copy_shares_no_rows_with_its_source():
    roster = Roster()
    join(roster, 3, [2, 3, 5000])
    copy = Roster.of([roster.cohort(cohort) for cohort in range(COHORT_COUNT)])
    leave(copy, 3, [3])
    assert (subscriber_ids(roster), subscriber_ids(copy)) == ([2, 3, 5000], [2, 5000])


@pytest.mark.parametrize("seed", range(3))
def test_it_agrees_with_plain_lists_while_cohorts_grow_move_and_shrink(seed):
    chance, roster, next_id = random.Random(seed), Roster(), 2
    expected = [[] for _ in range(COHORT_COUNT)]
    for _ in range(150):
        cohort = chance.choice([0, 1, 17, 29, ENTERPRISES])
        if expected[cohort] and chance.random() < 0.4:
            gone = chance.sample(expected[cohort], chance.randint(1, len(expected[cohort])))
            leave(roster, cohort, gone)
            expected[cohort] = sorted(set(expected[cohort]) - set(gone))
        else:
            ids = list(range(next_id, next_id + chance.randint(1, 200)))
            join(roster, cohort, ids)
            expected[cohort] += ids
            next_id += len(ids)
        everyone = [customer_id for ids in expected for customer_id in ids]
        assert subscriber_ids(roster) == everyone
        assert roster.rows["customer_id"][roster.row_of[everyone]].tolist() == everyone
        assert bytes(roster.cohort_bytes[cohort]) == roster.cohort(cohort).tobytes()


def test_enterprises_ids_are_stored_as_the_first_id_of_each_run():
    bounds = []
    ids = EnterpriseIds(bounds)
    for first_id, are_enterprises in [(2, False), (4, True), (5, True), (7, False), (8, False), (9, True)]:
        ids.note_run(first_id, are_enterprises)
    assert bounds == [4, 7, 9]
    assert [number for number in range(11) if number in ids] == [4, 5, 6, 9, 10]
