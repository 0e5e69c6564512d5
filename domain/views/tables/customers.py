"""Every lead: narrow rows behind a view, since there can be millions."""

import numpy as np

from ceosim.domain.day.interventions import ScenarioChanged
from ceosim.domain.day.opening import RunStarted
from ceosim.domain.enterprise.negotiation import EnterprisesMoved
from ceosim.domain.enterprise.threads import MoveKind
from ceosim.domain.leads.arrivals import LeadsArrived
from ceosim.domain.names import GROUPS, IS_ENTERPRISE, OBSERVER_ID, SOURCES
from ceosim.domain.state.customer import origin_of
from ceosim.domain.views.tables.event_rows import batches
from ceosim.domain.views.tables.shapes import SHAPES
from ceosim.domain.views.texts import personas
from ceosim.domain.views.texts.context import is_switched_on
from ceosim.engine.sql.projection import Projector, appending, name_at, on
from ceosim.engine.sql.shape import View

# A profile is one number with all that a description tells. These are the lowest bits of its parts.
_LARGE, _BARE, _BUDGET_BAND, _USAGE_BAND, _FLOOR_BAND, _SEATS = 0, 1, 2, 4, 6, 8
_ORIGIN = "(customer_id + id_to_origin)"


def _describe(origin: int | None, profile: int) -> str | None:
    if origin is None:
        return None
    bands = (profile >> bit & 3 for bit in (_FLOOR_BAND, _USAGE_BAND, _BUDGET_BAND))
    return personas.description(origin, profile >> _SEATS, *bands, bare=bool(profile >> _BARE & 1))


def _trait(origin: int | None, index: int) -> str | None:
    return None if origin is None else personas.persona(origin)[index]


class CustomersProjector(Projector):
    """Keeps `customers`.

    Texts are made only for the rows and columns that a query reads. Ids and origins both count up through a batch, so
    a row stores their difference, which is the same for all.
    """

    shape = SHAPES["customers"]
    private_schema = f"""
        CREATE TABLE $customers (
            @group_id, profile INTEGER, @created_day, id_to_origin INTEGER, @contract_start_day,
            @customer_id PRIMARY KEY);
        INSERT INTO $customers VALUES ('S1', 0, 0, NULL, NULL, {OBSERVER_ID});
        CREATE TABLE $profiles AS SELECT 0 AS bare;
    """
    view = View(
        "$customers",
        {
            "customer_type": f"iif(profile & {1 << _LARGE}, 'large', 'small')",
            **{name: f"$trait({_ORIGIN}, {index})" for index, name in enumerate(personas.Persona._fields)},
            "persona_description": f"$description({_ORIGIN}, profile)",
            "email": f"""CASE WHEN id_to_origin IS NULL THEN 'market_observer@external'
                WHEN profile & {1 << _LARGE} THEN $email({_ORIGIN}) END""",
            "acquisition_source": name_at(f"({_ORIGIN} >> 32) % 8", SOURCES),
        },
    )
    functions = {"trait": _trait, "description": _describe, "email": personas.email}

    # Ids have no gaps, so they can be left to count up.
    _ARRIVE = appending(
        "$customers", group_id=":group_id", profile="value", created_day=":day", id_to_origin=":id_to_origin"
    )

    @on(RunStarted, ScenarioChanged)
    def note_switch(self, event: RunStarted | ScenarioChanged) -> None:
        self.execute("UPDATE $profiles SET bare = ?", is_switched_on("profiles_hide_traits", event))

    @on(LeadsArrived)
    def arrive(self, event: LeadsArrived) -> None:
        [(bare,)], leads = self.execute("SELECT bare FROM $profiles"), event.leads
        profiles = leads["seats"].astype(np.int64) << _SEATS
        profiles |= leads["usage_band"] << _USAGE_BAND | leads["budget_band"] << _BUDGET_BAND
        for batch, places in batches(event):
            shared = batch.floor_band << _FLOOR_BAND | bare << _BARE | int(IS_ENTERPRISE[batch.group]) << _LARGE
            self.execute_over(
                self._ARRIVE,
                profiles[places] | shared,
                group_id=GROUPS[batch.group],
                day=self.day,
                id_to_origin=origin_of(self.day, batch.group, batch.source, 0) - event.first_id - places.start,
            )

    @on(EnterprisesMoved)
    def sign(self, event: EnterprisesMoved) -> None:
        signed = event.moves["customer_id"][event.moves["kind"] == MoveKind.ACCEPTED]
        self.execute_over(
            "UPDATE $customers SET contract_start_day = :day WHERE customer_id IN (SELECT value FROM each)",
            signed,
            day=self.day,
        )
