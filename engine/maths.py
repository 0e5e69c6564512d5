"""Functions built from +, -, ×, / and sqrt alone, whose last bits are the same on every machine.

The library versions differ with the CPU's features, so rules use these and nothing else.
"""

import math

import numpy as np

from ceosim.engine.kernels.compiled import inlined

LN_2 = 0.6931471805599453
LN_10 = 2.302585092994046

# ln 2 in two parts, so that multiplying the first by an exponent is exact.
_LN_2_HIGH = 0.6931471803691238
_LN_2_LOW = 1.9082149292705877e-10
_ROOT_HALF_BITS = 0x3FE6A09E667F3BCD
_LEAST_NORMAL = 2.0**-1022
_EXP_LIMIT = 700.0
_LOWEST_POWER = -1010
_POWERS_OF_TWO = np.array([math.ldexp(1.0, power) for power in range(_LOWEST_POWER, 1 - _LOWEST_POWER)])


@inlined
def clip(x: float, low: float, high: float) -> float:
    """The number held within two bounds."""
    return min(max(x, low), high)


@inlined
def exp(x: float) -> float:
    """The exponential function. It saturates beyond ±700."""
    x = clip(x, -_EXP_LIMIT, _EXP_LIMIT)
    index = int(x * (1 / LN_2) + (0.5 - _LOWEST_POWER))
    power = index + _LOWEST_POWER
    r = (x - power * _LN_2_HIGH) - power * _LN_2_LOW
    # The Taylor series, grouped so that the processor can work on its parts side by side.
    r2 = r * r
    r4 = r2 * r2
    low = (1 + r) + r2 * (1 / 2 + r * (1 / 6))
    middle = (1 / 24 + r * (1 / 120)) + r2 * (1 / 720 + r * (1 / 5040))
    high = (1 / 40320 + r * (1 / 362880)) + r2 * (1 / 3628800 + r * (1 / 39916800))
    return float((low + r4 * (middle + r4 * high)) * _POWERS_OF_TWO[index])


@inlined
def log(x: float) -> float:
    """The natural logarithm, for x > 0."""
    power = 0
    if x < _LEAST_NORMAL:
        x, power = x * 2.0**64, -64
    # x = mantissa × 2^power, with the mantissa from √½ to √2. Reading that off the bits takes no call and no branch.
    steps = int(np.float64(x).view(np.int64)) - _ROOT_HALF_BITS
    mantissa = float(np.int64(_ROOT_HALF_BITS + (steps & (2**52 - 1))).view(np.float64))
    power += steps >> 52
    z = (mantissa - 1) / (mantissa + 1)
    z2 = z * z
    z4 = z2 * z2
    low = (1 + z2 * (1 / 3)) + z4 * (1 / 5 + z2 * (1 / 7))
    high = (1 / 9 + z2 * (1 / 11)) + z4 * ((1 / 13 + z2 * (1 / 15)) + z4 * (1 / 17))
    return power * LN_2 + 2 * z * (low + z4 * z4 * high)


@inlined
def whole_power(base: float, exponent: int) -> float:
    """The base to a whole power from 0."""
    result = 1.0
    for _ in range(exponent):
        result *= base
    return result


@inlined
def sigmoid(x: float) -> float:
    """The logistic function, which rises from 0 to 1."""
    return 1 / (1 + exp(-x))


@inlined
def logit(share: float) -> float:
    """The inverse of `sigmoid`."""
    return log(share / (1 - share))


@inlined
def sin(x: float) -> float:
    """The sine of an angle in radians."""
    half_turns = math.floor(x / math.pi + 0.5)
    r = x - half_turns * math.pi
    series = 1.0
    for n in range(20, 0, -2):
        series = 1 - series * r * r / (n * (n + 1))
    return r * series if half_turns % 2 == 0 else -r * series


@inlined
def inverse_normal(p: float) -> float:
    """The standard normal's quantile for 0 < p < 1, by Acklam's approximation (relative error below 1.2e-9)."""
    if 0.02425 <= p <= 0.97575:
        q = p - 0.5
        r = q * q
        top = ((-39.69683028665376 * r + 220.9460984245205) * r - 275.9285104469687) * r + 138.3577518672690
        top = (top * r - 30.66479806614716) * r + 2.506628277459239
        bottom = ((-54.47609879822406 * r + 161.5858368580409) * r - 155.6989798598866) * r + 66.80131188771972
        bottom = (bottom * r - 13.28068155288572) * r + 1
        return q * top / bottom
    q = math.sqrt(-2 * log(min(p, 1 - p)))
    top = ((-0.007784894002430293 * q - 0.3223964580411365) * q - 2.400758277161838) * q - 2.549732539343734
    top = (top * q + 4.374664141464968) * q + 2.938163982698783
    bottom = ((0.007784695709041462 * q + 0.3224671290700398) * q + 2.445134137142996) * q + 3.754408661907416
    lower_tail = top / (bottom * q + 1)
    return lower_tail if p < 0.5 else -lower_tail


@inlined
def inverse_poisson(p: float, mean: float) -> int:
    """The Poisson quantile. It rises with the mean, and its cost is bounded however large the mean is."""
    if mean > 200:
        # The asymptotic expansion of Giles, "Algorithm 955" (2016).
        z, root = inverse_normal(p), math.sqrt(mean)
        z2 = z * z
        correction = (1 / 3 + z2 / 6) - z * (2 + z2) / (72 * root) + (-8 / 405 + z2 * (7 / 810 + z2 / 270)) / mean
        return int(min(mean + root * z + correction, 1e15))
    count = 0
    mass = below = exp(-mean)
    while below < p and (count < mean or mass > 1e-17):
        count += 1
        mass *= mean / count
        below += mass
    return count
