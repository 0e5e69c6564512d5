"""The whole state, its digest and its snapshot."""

from bisect import bisect_right
from functools import lru_cache
from typing import Any

import msgspec
import xxhash

from ceosim.domain.names import GROUPS, OBSERVER_ID
from ceosim.domain.scenario import Scenario
from ceosim.domain.state.agenda import Agenda
from ceosim.domain.state.business import Business
from ceosim.domain.state.customer import Account, Customer, Echo
from ceosim.domain.state.roster import COHORT_COUNT, Roster
from ceosim.domain.state.settings import Settings
from ceosim.domain.state.settings_record import work_out_personal, work_out_record
from ceosim.engine.dice import Dice
from ceosim.engine.kernels.records import Rows, mirror
from ceosim.engine.store.codec import decode, encode

_encode_sorted = msgspec.msgpack.Encoder(order="deterministic").encode
_mirrored = lru_cache(maxsize=64)(mirror)


class World:
    def __init__(self, scenario: Scenario, seed: int) -> None:
        self.seed = seed
        self.business = Business(last_customer_id=OBSERVER_ID, economy_index=scenario.economy.start)
        self.groups = list(self.business.groups)  # the same memory, and quicker to reach from Python
        self.agenda = Agenda()
        self.settings = Settings()
        self.player_code: dict[str, dict[str, str]] = {}  # by kind and name; only kept, and no part of the digest
        self.roster = Roster()
        self.accounts = Account.rows(0)  # row for row beside the roster's enterprises
        self.echoes = Echo.rows(0)
        self.enterprise_id_bounds: list[int] = []  # where leads turn from individuals to enterprises and back
        for group, figures in zip(self.groups, scenario.groups, strict=True):
            group.reputation = scenario.start.reputation
            group.leads_per_1000_usd[:] = figures.leads_per_1000_usd
        self.use_luck(0)
        self.use_scenario(scenario)

    @property
    def day(self) -> int:
        return self.business.day

    @property
    def cash(self) -> float:
        return self.business.cash_cents / 100

    def known_groups(self) -> list[str]:
        return [name for name, group in zip(GROUPS, self.groups, strict=True) if group.survey.level]

    def was_enterprise(self, customer_id: int) -> bool:
        return bisect_right(self.enterprise_id_bounds, customer_id) % 2 == 1

    def use_luck(self, luck: int) -> None:
        self.luck = luck
        self.dice = Dice(self.seed, luck)

    def use_scenario(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self.scenario_record: Scenario = _mirrored(scenario)  # for compiled rules
        self.use_settings()

    def use_settings(self) -> None:
        """Work out again what follows from the settings, after they have changed."""
        self.settings_record = work_out_record(self.settings, self.scenario)
        self.personal = work_out_personal(self.settings)
        self._settings_digest = xxhash.xxh3_128_digest(_encode_sorted(self.settings))

    def digest(self) -> str:
        """Settings, agenda, market, accounts, echoes, and then customers by billing day and id."""
        hasher = xxhash.xxh3_128(self._settings_digest + _encode_sorted(self.agenda))
        parts: Any = self.business, self.accounts.tobytes(), self.echoes.tobytes(), *self.roster.cohort_bytes
        any(map(hasher.update, parts))  # each gives None, so this is a loop that stays in C
        return hasher.hexdigest()

    def snapshot(self) -> bytes:
        return encode(self._saved())

    def copy(self) -> "World":
        saved = self._saved()
        saved.agenda, saved.settings = decode(encode((self.agenda, self.settings)), tuple[Agenda, Settings])
        saved.accounts, saved.echoes = Account.join([self.accounts.tobytes()]), Echo.join([self.echoes.tobytes()])
        return saved.restored()

    @staticmethod
    def from_snapshot(payload: bytes) -> "World":
        return decode(payload, _Saved).restored()

    def _saved(self) -> "_Saved":
        return _Saved(
            scenario=self.scenario,
            seed=str(self.seed),
            luck=str(self.luck),
            market=bytes(self.business),
            agenda=self.agenda,
            settings=self.settings,
            cohorts=[self.roster.cohort(cohort) for cohort in range(COHORT_COUNT)],
            accounts=self.accounts,
            echoes=self.echoes,
            enterprise_id_bounds=list(self.enterprise_id_bounds),
            player_code={kind: dict(kept) for kind, kept in self.player_code.items()},
        )


class _Saved(msgspec.Struct):
    scenario: Scenario
    seed: str
    luck: str
    market: bytes
    agenda: Agenda
    settings: Settings
    cohorts: list[Rows[Customer]]
    accounts: Rows[Account]
    echoes: Rows[Echo]
    enterprise_id_bounds: list[int]
    player_code: dict[str, dict[str, str]] = {}

    def restored(self) -> World:
        world = World(self.scenario, int(self.seed))
        memoryview(world.business).cast("B")[:] = self.market  # type: ignore[arg-type]
        world.agenda, world.settings = self.agenda, self.settings
        world.roster = Roster.of(self.cohorts)
        world.accounts, world.echoes = self.accounts, self.echoes
        world.enterprise_id_bounds, world.player_code = self.enterprise_id_bounds, self.player_code
        world.use_luck(int(self.luck))
        world.use_settings()
        return world
