"""Finding the same customer or post in two branches of one world.

Ids are handed out in order, so one more lead shifts everyone after it. An origin says how someone came to be there,
and is the same in both.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable

from ceosim.domain.leads.arrivals import LeadsArrived
from ceosim.domain.play import Event
from ceosim.domain.social.posts import PostsPublished

ORIGIN_EVENTS: frozenset[type[Event]] = frozenset({LeadsArrived, PostsPublished})

BatchOrigin = tuple[int, int, int]  # day, group, source
CustomerOrigin = tuple[BatchOrigin, int]  # and the ordinal in that batch
PostOrigin = tuple[int, str, int, int]  # day, kind, the author's origin, and the ordinal among such posts


class Origins:
    """Of those who came after a fork. An id that was given before it is its own origin."""

    def __init__(self) -> None:
        self._ids_by_batch: dict[BatchOrigin, range] = {}
        self._batches: list[BatchOrigin] = []
        self._post_ids: dict[PostOrigin, int] = {}
        self._posts: dict[int, PostOrigin] = {}

    def take_in(self, day: int, events: Iterable[Event]) -> None:
        """Learn the origins in the events of one whole day."""
        seen: Counter[tuple[str, int]] = Counter()
        for event in events:
            if isinstance(event, LeadsArrived):
                first = event.first_id
                for group, source, count in event.batches[["group", "source", "count"]].tolist():
                    if count:
                        self._batches.append((day, group, source))
                        self._ids_by_batch[day, group, source] = range(first, first + count)
                        first += count
            elif isinstance(event, PostsPublished):
                for post_id, post in enumerate(event.posts, event.first_id):
                    origin = (day, post.kind, post.author_origin, seen[post.kind, post.author_origin])
                    seen[post.kind, post.author_origin] += 1
                    self._post_ids[origin], self._posts[post_id] = post_id, origin

    def of_customer(self, customer_id: int) -> CustomerOrigin | int:
        """An id that nobody has been given yet stays as it is, too."""
        place = bisect_right(self._batches, customer_id, key=lambda batch: self._ids_by_batch[batch].start)
        if place and customer_id in (ids := self._ids_by_batch[self._batches[place - 1]]):
            return self._batches[place - 1], customer_id - ids.start
        return customer_id

    def customer_id(self, origin: CustomerOrigin | int) -> int | None:
        if isinstance(origin, int):
            return origin
        batch, ordinal = origin
        ids = self._ids_by_batch.get(batch, range(0))
        return ids[ordinal] if ordinal < len(ids) else None

    def of_post(self, post_id: int) -> PostOrigin | int:
        return self._posts.get(post_id, post_id)

    def post_id(self, origin: PostOrigin | int) -> int | None:
        return origin if isinstance(origin, int) else self._post_ids.get(origin)
