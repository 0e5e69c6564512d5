"""Keyed luck: a draw is a hash of what it is for, so one changed decision leaves all other luck alone.

A draw is named by a key (from the seed, a purpose and a day or attempt), an entity, and its number for that entity.
"""

import hashlib
import struct
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from ceosim.engine.kernels.compiled import inlined, kernel
from ceosim.engine.maths import inverse_normal, log

MAX_SEED = 2**128 - 1

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_as_signed: Callable[[bytes], tuple[int, ...]] = struct.Struct("<q").unpack


class Dice:
    """The source of a game's keys. They come from BLAKE2, so that outcomes do not give the seed away."""

    def __init__(self, seed: int, luck: int = 0) -> None:
        self._seeded = hashlib.blake2s(seed.to_bytes(16, "little") + luck.to_bytes(16, "little"), digest_size=8)
        self._by_purpose: dict[str, hashlib.blake2s] = {}

    def key(self, purpose: str, number: int) -> int:
        """The key for a purpose and its day or attempt."""
        try:
            hasher = self._by_purpose[purpose].copy()
        except KeyError:
            hasher = self._seeded.copy()
            hasher.update(f"{purpose}:".encode())
            self._by_purpose[purpose] = hasher.copy()
        hasher.update(b"%d" % number)
        return _as_signed(hasher.digest())[0]


@inlined
def _mix(bits: np.uint64) -> np.uint64:
    """The finaliser of SplitMix64."""
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inlined
def uniform(key: int, entity: int, draw: int) -> float:
    """A uniform draw, strictly between 0 and 1."""
    bits = _mix(_mix(np.uint64(key) + np.uint64(entity) * _GOLDEN) + np.uint64(draw) * _GOLDEN)
    return float((np.int64(bits >> np.uint64(12)) + 0.5) * (1 / 4503599627370496))


@inlined
def normal(key: int, entity: int, draw: int) -> float:
    """A standard normal draw."""
    return inverse_normal(uniform(key, entity, draw))


@inlined
def weighted(chance: float, weights: Sequence[float]) -> int:
    """The index of the outcome that a uniform draw picks, given weights that add up to 1."""
    for index in range(len(weights)):
        chance -= weights[index]
        if chance < 0:
            return index
    return len(weights) - 1


@inlined
def finishing_time(chance: float, speed: float, time_to_beat: float) -> float:
    """The exponential time that a uniform draw gives a runner of this speed, or `time_to_beat` if it is sure to lose.

    Since -log(u) >= 1 - u, most runners in a long race are ruled out without the cost of a logarithm.
    """
    return time_to_beat if 1 - chance >= speed * time_to_beat else -log(chance) / speed


@inlined
def kth_smallest(draws: NDArray[np.float64], k: int) -> float:
    """The cut that picks k of n at random, for k from 1. Reorders `draws`."""
    low, high = 0, len(draws) - 1
    while low < high:
        pivot = draws[high]
        split = low
        for index in range(low, high):
            value = draws[index]
            draws[index] = draws[split]
            draws[split] = value
            split += int(value < pivot)
        draws[high] = draws[split]
        draws[split] = pivot
        if split == k - 1:
            break
        if split < k - 1:
            low = split + 1
        else:
            high = split - 1
    return float(draws[k - 1])


_compiled_uniform = kernel(uniform)
_compiled_normal = kernel(normal)


class Draws:
    """One entity's draws under one key, for rules that run in Python. Each call takes the next draw number."""

    __slots__ = ("_count", "_entity", "_key")

    def __init__(self, key: int, entity: int = 0) -> None:
        self._key, self._entity, self._count = key, entity, -1

    def uniform(self, low: float = 0.0, high: float = 1.0) -> float:
        """A uniform draw between two bounds."""
        self._count += 1
        return low + (high - low) * _compiled_uniform(self._key, self._entity, self._count)

    def normal(self, mean: float, sd: float) -> float:
        """A normal draw."""
        self._count += 1
        return mean + sd * _compiled_normal(self._key, self._entity, self._count)

    def integer(self, lowest: int, highest: int) -> int:
        """A whole number from the lowest to the highest, each as likely as any other."""
        return lowest + int(self.uniform() * (highest - lowest + 1))

    def weighted(self, weights: Sequence[float]) -> int:
        """The index of an outcome, given weights that add up to 1."""
        return weighted(self.uniform(), weights)
