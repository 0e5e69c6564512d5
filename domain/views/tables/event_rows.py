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
        return np.extract(event.renewals["verdict"] <= Verdict.CANCELLED, event.renewals["customer_id"])
    return np.extract(event.moves["leaves"], event.moves["customer_id"])


def ids_alike(rows: Rows[Any], *columns: str) -> Iterator[tuple[list[Any], NDArray[Any]]]:
    """Each combination of values that these columns take, with the customers who have it."""
    if not len(rows):
        return
    order = np.lexsort([rows[column] for column in columns])
    ids, values = rows["customer_id"][order], [rows[column][order] for column in columns]
    changes = np.flatnonzero(np.any([column[1:] != column[:-1] for column in values], axis=0)) + 1
    bounds = [0, *changes.tolist(), len(rows)]
    for start, stop in pairwise(bounds):
        yield [column[start].item() for column in values], ids[start:stop]
