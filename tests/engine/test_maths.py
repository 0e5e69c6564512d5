import math

import numpy as np
import pytest
from scipy import stats

from ceosim.engine import maths
from ceosim.engine.kernels.compiled import kernel

CHANCES = np.concatenate([np.linspace(0.0005, 0.9995, 500), [1e-15, 1e-6, 1 - 1e-6]])


@pytest.mark.parametrize(
    ("ours", "reference", "points"),
    [
        (maths.exp, math.exp, np.linspace(-690, 690, 2001)),
        (maths.log, math.log, np.geomspace(5e-324, 1e300, 2001)),
        (maths.log, math.log, np.linspace(0.5, 2, 2001)),
        (maths.sin, math.sin, np.linspace(-50, 50, 2001)),
    ],
)
def test_functions_match_the_library_and_are_the_same_bits_compiled(ours, reference, points):
    values = [ours(x) for x in points.tolist()]
    assert values == pytest.approx([reference(x) for x in points], rel=2e-14, abs=1e-14)
    assert values == list(map(kernel(ours), points.tolist()))


def test_exp_saturates_instead_of_overflowing():
    assert 0 < maths.exp(-1e9) < 1e-300
    assert 1e300 < maths.exp(1e9) < math.inf


def test_inverse_normal_matches_scipy():
    assert [maths.inverse_normal(p) for p in CHANCES] == pytest.approx(stats.norm.ppf(CHANCES), rel=2e-9, abs=1e-12)


@pytest.mark.parametrize("mean", [0.001, 1, 30, 199.9, 200.1, 1e4, 5e6])
def test_inverse_poisson_matches_scipy(mean):
    chances = CHANCES[:500]
    assert [maths.inverse_poisson(p, mean) for p in chances] == stats.poisson.ppf(chances, mean).tolist()


@pytest.mark.parametrize("chance", [1e-9, 0.01, 0.5, 0.93, 1 - 1e-9])
def test_inverse_poisson_rises_with_the_mean(chance):
    counts = [maths.inverse_poisson(chance, mean) for mean in np.arange(0, 400, 0.25).tolist()]
    assert counts[0] == 0
    assert counts == sorted(counts)
