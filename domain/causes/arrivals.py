"""Why leads were lost on the day of their arrival. Their traits are not logged, so they are drawn again."""

import numpy as np
from numpy.typing import NDArray

from ceosim.domain.causes.blame import LEADS_FAIR_SHARE, NO_OBJECTION, TRIAL_COUNT, Option, Trial, blame
from ceosim.domain.causes.race import Standing
from ceosim.domain.causes.removal import Dossier, is_on_sale, relieve, removes
from ceosim.domain.leads.counts import Batch
from ceosim.domain.leads.individuals import price_on_arrival
from ceosim.domain.leads.scene import Scene, quality_on_arrival, scene_for
from ceosim.domain.leads.traits import (
    Fate,
    Lead,
    Newcomer,
    budget_on_arrival,
    draw_wants,
    first_impression,
    required_on_arrival,
)
from ceosim.domain.names import IS_ENTERPRISE, PLAN_COUNT
from ceosim.domain.scenario import Scenario
from ceosim.domain.state.business import Business
from ceosim.domain.state.customer import Customer, origin_of
from ceosim.domain.state.settings_record import SettingsRecord
from ceosim.engine.kernels.compiled import inlined, kernel
from ceosim.engine.kernels.records import Rows


@kernel
def judge_arrivals(
    batches: Rows[Batch],
    leads: Rows[Lead],
    newcomers: Rows[Newcomer],
    business: Business,
    calm: Business,
    settings: SettingsRecord,
    scenario: Scenario,
    key: int,
    standings: Rows[Standing],
    dossiers: Rows[Dossier],
    copies: Rows[Customer],
    options: Rows[Option],
    counts: NDArray[np.int64],
) -> None:
    """Count the lost leads by group and cause, and note what those who subscribed agreed to."""
    first, subscribed, traits = 0, 0, copies[0].traits
    for batch in batches:
        group = batch.group
        scenes = scene_for(group, business, settings, scenario), scene_for(group, calm, settings, scenario)
        for plan in range(PLAN_COUNT):
            option = options[plan]
            option.is_offered, option.rivals = is_on_sale(plan, settings), standings[group].ground_lost[plan]
            option.price = 0.0 if IS_ENTERPRISE[group] else price_on_arrival(plan, batch, settings)
        for ordinal in range(batch.count):
            lead, origin = leads[first + ordinal], origin_of(business.day, group, batch.source, ordinal)
            if lead.fate == Fate.SUBSCRIBED:
                newcomer, subscribed = newcomers[subscribed], subscribed + 1
                budget = budget_on_arrival(newcomer.traits, scenes[0], scenario)
                dossiers[newcomer.customer_id].agreed_share = options[lead.plan].price / budget
            elif lead.fate != Fate.NEGOTIATING:
                draw_wants(traits, scenario.groups[group], scenes[0], scenario, key, origin)
                traits.seats = lead.seats
                impression = 1.0 if IS_ENTERPRISE[group] else first_impression(scenario, key, origin)
                _weigh(options, copies, impression, scenes, settings, scenario)
                cause = blame(options, -1, LEADS_FAIR_SHARE, traits)
                if cause == NO_OBJECTION:  # it picked its plan before its first impression counted, and picked badly
                    cause = blame(options[lead.plan : lead.plan + 1], -1, LEADS_FAIR_SHARE, traits)
                counts[group, cause] += 1
        first += batch.count


@inlined
def _weigh(
    options: Rows[Option],
    copies: Rows[Customer],
    impression: float,
    scenes: tuple[Scene, Scene],
    settings: SettingsRecord,
    scenario: Scenario,
) -> None:
    """Fill in how the lead in the first of `copies` sees each plan, in the day's scene and in the untroubled one."""
    traits, (scene, calm_scene) = copies[0].traits, scenes
    for option in options:
        option.budget = budget_on_arrival(traits, scene, scenario)
        option.is_affordable = option.price <= option.budget
        option.required = required_on_arrival(traits, option.price, scene, scenario)
    for trial in range(TRIAL_COUNT):
        copies[1].traits = traits
        relieve(copies[1], trial)
        seen = calm_scene if removes(trial, Trial.WITHOUT_SERVICE.value) else scene
        for plan in range(PLAN_COUNT):
            quality = quality_on_arrival(copies[1].traits, settings.plans[plan], seen, scenario)
            options[plan].perceived[trial] = impression * quality
