"""Ways of reading events that several tables share."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ceosim.domain.customers.renewal import SubscribersReconsidered, Verdict
from ceosim.domain.enterprise.negotiation import EnterprisesMoved, ThreadsLapsed
from ceosim.domain.enterprise.tools import ThreadsRejected
from ceosim.domain.leads.arrivals import LeadsArrived
from ceosim.domain.leads.counts import Batch
from ceosim.engine.kernels.records import Rows

Moves = EnterprisesMoved | ThreadsLapsed | ThreadsRejected
MOVES = (EnterprisesMoved, ThreadsLapsed, ThreadsRejected)
Departures = SubscribersReconsidered | Moves
DEPARTURES = (SubscribersReconsidered, *MOVES)


def batches(event: LeadsArrived) -> Iterator[tuple[Batch, slice]]:
    """Each batch that brought anyone, with the places of its leads."""
    start = 0
    for batch in Batch.each(event.batches):
        if count := batch.count:
            yield batch, slice(start, start + count)
            start += count


def leavers(event: Departures) -> NDArray[Any]:
    """The ids of the customers who leave."""
    if isinstance(event, SubscribersReconsidered):
        return event.renewals["customer_id"][event.renewals["verdict"] <= Verdict.CANCELLED.value]
    return np.extract(event.moves["leaves"], event.moves["customer_id"])


def ids_alike(rows: Rows[Any], chosen: NDArray[np.bool_], *columns: str) -> Iterator[tuple[list[Any], NDArray[Any]]]:
    """Each combination of values that these columns take in the chosen rows, with the customers who have it."""
    ids = rows["customer_id"][chosen]
    if not len(ids):
        return
    values = [rows[column][chosen] for column in columns]
    order = np.lexsort(values)
    table = np.array(values)[:, order]
    changes = (table[:, 1:] != table[:, :-1]).any(axis=0).nonzero()[0] + 1
    for start, stop in pairwise([0, *changes.tolist(), len(ids)]):
        yield [column.item(order[start]) for column in values], ids[order[start:stop]]
