"""The whole state, its digest and its snapshot."""

from functools import cache, cached_property, lru_cache

import msgspec
import xxhash

from ceosim.domain.names import GROUP_COUNT, GROUPS, MONTH_DAYS, OBSERVER_ID
from ceosim.domain.scenario import Scenario
from ceosim.domain.scenario.stored import decode_scenario, encode_scenario
from ceosim.domain.state.agenda import Agenda
from ceosim.domain.state.business import Business, Commitment, SeatMood
from ceosim.domain.state.customer import Account, Customer, Echo, Personal
from ceosim.domain.state.digest import digest_of_settings, digest_of_state
from ceosim.domain.state.roster import COHORT_COUNT, Roster
from ceosim.domain.state.settings import Settings
from ceosim.domain.state.settings_record import SettingsRecord, work_out_personal, work_out_record
from ceosim.engine.dice import Dice
from ceosim.engine.errors import DamagedLog
from ceosim.engine.kernels.records import Rows, mirror
from ceosim.engine.store.codec import Pieces, decode, encode, encode_in_pieces, layout_of, size_of_rows

# The first release's snapshots name no layout. They can be read as this one, since what it adds has defaults.
_FIRST_LAYOUT = "64089d28fcd994f4"

_mirrored = lru_cache(maxsize=64)(mirror)


class World:
    """The state of one game between two events. It follows from the log, and only `Event.apply` changes it."""

    # The cached properties need a `__dict__`, and the attributes beside them are slow to reach unless they have slots.
    __slots__ = (
        *("seed", "luck", "dice", "scenario", "scenario_record", "day", "business", "groups", "agenda"),
        *("settings", "player_code", "roster", "accounts", "echoes", "commitments", "leavers", "seat_moods"),
        *("enterprise_id_bounds", "_known_groups", "__dict__", "__weakref__"),
    )

    def __init__(self, scenario: Scenario, seed: int) -> None:
        self.seed = seed
        self.business = Business(last_customer_id=OBSERVER_ID, economy_index=scenario.economy.start)
        self.day = 0  # that is being played, or was played last; kernels read the same in `business`
        self.groups = list(self.business.groups)  # the same memory as there, and quicker to reach from Python
        self.agenda = Agenda()
        self.settings = Settings()
        self._known_groups: list[str] | None = None
        self.player_code: dict[str, dict[str, str]] = {}  # by kind and name; only kept, and no part of the digest
        self.roster = Roster()
        self.accounts = Account.rows(0)  # row for row beside the roster's enterprises
        self.echoes = Echo.rows(0)
        self.commitments = Commitment.rows(MONTH_DAYS)  # by billing day
        self.leavers = Customer.rows(0)  # enterprises that have left, and keep their places until their billing day
        self.seat_moods = SeatMood.rows(GROUP_COUNT)  # taken and used within one day, so never saved
        self.enterprise_id_bounds: list[int] = []  # where leads turn from individuals to enterprises and back
        for group, figures in zip(self.groups, scenario.groups, strict=True):
            group.reputation = scenario.start.reputation
            group.leads_per_1000_usd[:] = figures.leads_per_1000_usd
        self.use_luck(0)
        self.use_scenario(scenario)

    @property
    def cash(self) -> float:
        """The company's cash, in dollars."""
        return self.business.cash_cents / 100

    def known_groups(self) -> list[str]:
        """The names of the groups that the player has discovered, or knew from the start."""
        if self._known_groups is None:
            self._known_groups = [name for name, group in zip(GROUPS, self.groups, strict=True) if group.survey.level]
        return self._known_groups.copy()

    def use_surveys(self) -> None:
        """Forget which groups were known. That is worked out again when needed."""
        self._known_groups = None

    def use_luck(self, luck: int) -> None:
        """Key all later draws by this number. A game starts with 0."""
        self.luck = luck
        self.dice = Dice(self.seed, luck)

    def use_scenario(self, scenario: Scenario) -> None:
        """Play by this scenario from now on."""
        self.scenario = scenario
        self.scenario_record: Scenario = _mirrored(scenario)  # the same figures, for kernels
        self.use_settings()

    def use_settings(self) -> None:
        """Forget what followed from the settings. It is worked out again when needed, so once after many changes."""
        for name in ("settings_record", "personal", "_settings_digest"):
            self.__dict__.pop(name, None)

    @cached_property
    def settings_record(self) -> SettingsRecord:
        """The settings as kernels read them."""
        return work_out_record(self.settings, self.scenario_record)

    @cached_property
    def personal(self) -> Rows[Personal]:
        """The settings that are aimed at single customers."""
        return work_out_personal(self.settings)

    @cached_property
    def _settings_digest(self) -> bytes:
        return digest_of_settings(self.settings)

    def digest(self) -> str:
        """A hash of the state, as 32 hexadecimal digits."""
        return digest_of_state(
            self._settings_digest, self.agenda, self.business, self.accounts, self.echoes, self.roster
        )

    def snapshot(self) -> bytes:
        """The whole state as bytes, which name their layout."""
        return b"".join(self.snapshot_in_pieces().parts)

    def snapshot_in_pieces(self) -> Pieces:
        """The same, to be read before the world next changes."""
        saved = self._saved()
        saved.layout = _layout()
        return encode_in_pieces(saved)

    def copy(self) -> "World":
        """An equal world that shares nothing that changes."""
        saved = self._saved()
        saved.agenda, saved.settings = decode(encode((self.agenda, self.settings)), tuple[Agenda, Settings])
        saved.accounts, saved.echoes = Account.join([self.accounts.tobytes()]), Echo.join([self.echoes.tobytes()])
        saved.commitments = Commitment.join([self.commitments.tobytes()])
        saved.leavers = Customer.join([self.leavers.tobytes()])
        return saved.restored(self.scenario, Roster.of(saved.cohorts))

    @staticmethod
    def from_snapshot(payload: bytes) -> "World":
        """The world of a snapshot. Raises `DamagedLog` if it cannot be read, or the state has another layout now."""
        if decode(payload, _Header).layout != _layout():
            raise DamagedLog("the snapshot is of a state with another layout.")
        saved = decode(payload, _SavedWithCohortsUnread)
        return saved.restored(decode_scenario(bytes(saved.scenario)), saved.roster())

    def _saved(self) -> "_Saved":
        return _Saved(
            scenario=msgspec.Raw(encode_scenario(self.scenario)),
            seed=str(self.seed),
            luck=str(self.luck),
            market=bytes(self.business),
            agenda=self.agenda,
            settings=self.settings,
            cohorts=[self.roster.cohort(cohort) for cohort in range(COHORT_COUNT)],
            accounts=self.accounts,
            echoes=self.echoes,
            commitments=self.commitments,
            leavers=self.leavers,
            enterprise_id_bounds=list(self.enterprise_id_bounds),
            player_code={kind: dict(kept) for kind, kept in self.player_code.items()},
        )


class _Header(msgspec.Struct, kw_only=True):
    layout: str = _FIRST_LAYOUT


class _Saved(_Header):
    scenario: msgspec.Raw
    seed: str
    luck: str
    market: bytes  # the `Business`
    agenda: Agenda
    settings: Settings
    cohorts: list[Rows[Customer]]
    accounts: Rows[Account]
    echoes: Rows[Echo]
    enterprise_id_bounds: list[int]
    player_code: dict[str, dict[str, str]] = {}
    commitments: Rows[Commitment] = msgspec.field(default_factory=lambda: Commitment.rows(MONTH_DAYS))
    leavers: Rows[Customer] = msgspec.field(default_factory=lambda: Customer.rows(0))

    def restored(self, scenario: Scenario, roster: Roster) -> World:
        world = World(scenario, int(self.seed))
        memoryview(world.business).cast("B")[:] = self.market  # type: ignore[arg-type]
        world.day, world.agenda, world.settings = world.business.day, self.agenda, self.settings
        world.roster = roster
        world.accounts, world.echoes = self.accounts, self.echoes
        world.commitments, world.leavers = self.commitments, self.leavers
        world.enterprise_id_bounds, world.player_code = self.enterprise_id_bounds, self.player_code
        world.use_luck(int(self.luck))
        world.use_settings()
        return world


class _SavedWithCohortsUnread(_Saved):
    cohorts: list[msgspec.Raw]  # type: ignore[assignment]

    def roster(self) -> Roster:
        """Cohorts are read one at a time, so that each can use the memory of the one before."""
        sizes = [size_of_rows(stored) // Customer.dtype().itemsize for stored in self.cohorts]
        return Roster.of((decode(stored, Rows[Customer]) for stored in self.cohorts), sizes)


@cache
def _layout() -> str:
    """A hash of the names and types of all that a snapshot holds, so that nobody has to raise a version."""
    return xxhash.xxh3_64_hexdigest(repr([layout_of(_Saved), layout_of(Business)]).encode())
