"""The digest: a hash of the state, by which two games, or two readings of one log, are shown to be the same.

It covers the fields that `digested.toml` lists, so the state can gain others without moving any digest.
"""

import tomllib
from importlib.resources import files
from typing import Any

import msgspec
import xxhash

from ceosim.domain.state.agenda import Agenda
from ceosim.domain.state.business import Business
from ceosim.domain.state.customer import Account, Customer, Echo
from ceosim.domain.state.roster import Roster
from ceosim.domain.state.settings import Settings
from ceosim.engine.kernels.records import Rows
from ceosim.engine.store.narrowing import narrowing_of_records, narrowing_of_struct

_DIGESTED = tomllib.loads(files(__package__).joinpath("digested.toml").read_text(encoding="utf-8"))
_SETTINGS, _AGENDA = (narrowing_of_struct(kind, _DIGESTED) for kind in (Settings, Agenda))
_BUSINESS, _ACCOUNTS, _ECHOES, _CUSTOMERS = (
    narrowing_of_records(kind, _DIGESTED) for kind in (Business, Account, Echo, Customer)
)
_JOIN_UP_TO_SUBSCRIBERS = 1000  # up to here, a call for each cohort costs more than one more copy

_encode_sorted = msgspec.msgpack.Encoder(order="deterministic").encode


def digest_of_settings(settings: Settings) -> bytes:
    """The settings' part, which is worked out only when they change."""
    return xxhash.xxh3_128_digest(_encode_sorted(_SETTINGS(settings) if _SETTINGS else settings))


def digest_of_state(
    settings_digest: bytes,
    agenda: Agenda,
    business: Business,
    accounts: Rows[Account],
    echoes: Rows[Echo],
    roster: Roster,
) -> str:
    """The parts are hashed in the order of these arguments."""
    parts: list[Any] = [
        settings_digest,
        _encode_sorted(_AGENDA(agenda) if _AGENDA else agenda),
        _BUSINESS(business) if _BUSINESS else business,
        _ACCOUNTS(accounts.tobytes()) if _ACCOUNTS else accounts.tobytes(),
        _ECHOES(echoes.tobytes()) if _ECHOES else echoes.tobytes(),
    ]
    cohorts = roster.cohort_bytes
    if len(roster.subscribers) <= _JOIN_UP_TO_SUBSCRIBERS:
        parts += [_CUSTOMERS(b"".join(cohorts))] if _CUSTOMERS else cohorts
        return xxhash.xxh3_128_hexdigest(b"".join(parts))
    hasher = xxhash.xxh3_128(b"".join(parts))
    for customers in map(_CUSTOMERS, cohorts) if _CUSTOMERS else cohorts:
        hasher.update(customers)
    return hasher.hexdigest()
