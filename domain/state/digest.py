"""The digest: a hash of the state, by which two games, or two readings of one log, are shown to be the same.

It covers the fields that `digested.toml` lists, so the state can gain others without moving any digest.
"""

import tomllib
from collections.abc import Iterable, Sequence
from importlib.resources import files
from typing import Any

import msgspec
import xxhash

from ceosim.domain.state.agenda import Agenda
from ceosim.domain.state.business import Business
from ceosim.domain.state.customer import Account, Customer, Echo
from ceosim.domain.state.settings import Settings
from ceosim.engine.kernels.records import Rows
from ceosim.engine.store.narrowing import Narrow, narrowing_of_records, narrowing_of_struct

_DIGESTED = tomllib.loads(files(__package__).joinpath("digested.toml").read_text(encoding="utf-8"))
_SETTINGS, _AGENDA = (narrowing_of_struct(kind, _DIGESTED) for kind in (Settings, Agenda))
_BUSINESS, _ACCOUNTS, _ECHOES, _CUSTOMERS = (
    narrowing_of_records(kind, _DIGESTED) for kind in (Business, Account, Echo, Customer)
)
_NARROW_TOGETHER_UP_TO_BYTES = 500_000  # below this, a call to NumPy for each cohort costs more than one more copy

_encode_sorted = msgspec.msgpack.Encoder(order="deterministic").encode


def digest_of_settings(settings: Settings) -> bytes:
    """The settings' part, which is worked out only when they change."""
    return xxhash.xxh3_128_digest(_encode_sorted(_as_digested(settings, _SETTINGS)))


def digest_of_state(
    settings_digest: bytes,
    agenda: Agenda,
    business: Business,
    accounts: Rows[Account],
    echoes: Rows[Echo],
    cohorts: Sequence[memoryview],
) -> str:
    """The parts are hashed in the order of these arguments."""
    hasher = xxhash.xxh3_128(settings_digest + _encode_sorted(_as_digested(agenda, _AGENDA)))
    hasher.update(_as_digested(business, _BUSINESS))
    hasher.update(_as_digested(accounts.tobytes(), _ACCOUNTS))
    hasher.update(_as_digested(echoes.tobytes(), _ECHOES))
    for customers in _customers_as_digested(cohorts):
        hasher.update(customers)
    return hasher.hexdigest()


def _as_digested(part: Any, narrow: Narrow | None) -> Any:
    return narrow(part) if narrow else part


def _customers_as_digested(cohorts: Sequence[memoryview]) -> Iterable[Any]:
    if not _CUSTOMERS:
        return cohorts
    is_small = sum(map(len, cohorts)) <= _NARROW_TOGETHER_UP_TO_BYTES
    return map(_CUSTOMERS, [b"".join(cohorts)] if is_small else cohorts)
