"""Which customer ids were given to enterprises, remembered after those have left."""

from bisect import bisect_right


class EnterpriseIds:
    """The set of enterprises' ids, as a view of the list in which the world stores it.

    Ids count up, and come in long runs of one type. The list holds the first id of each run, beginning with a run of
    enterprises. So an id is an enterprise's when an odd number of the entries are at or below it.
    """

    def __init__(self, bounds: list[int]) -> None:
        self._bounds = bounds

    def __contains__(self, customer_id: int) -> bool:
        return bisect_right(self._bounds, customer_id) % 2 == 1

    def note_run(self, first_id: int, are_enterprises: bool) -> None:
        """Note the type of the leads from this id on, which is above all ids so far."""
        if are_enterprises != (first_id in self):
            self._bounds.append(first_id)
