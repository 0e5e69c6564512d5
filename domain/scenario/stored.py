"""A scenario as the log holds it."""

from ceosim.domain.scenario import Scenario
from ceosim.engine.store.codec import decode, encode


def encode_scenario(scenario: Scenario) -> bytes:
    return encode(scenario)


def decode_scenario(stored: bytes) -> Scenario:
    return decode(stored, Scenario)
