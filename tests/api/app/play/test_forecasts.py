import pytest

from ceosim.api import Refused
from ceosim.api.app.play.forecasts import read_forecast


@pytest.mark.parametrize(
    ("expected", "margin", "forecast"),
    [
        ("", " ", None),
        ("950k", "50k", (950_000, 900_000, 1_000_000)),
        ("$1,200,000", "± 5%", (1_200_000, 1_140_000, 1_260_000)),
        ("+20k", "0", (1_020_000, 1_020_000, 1_020_000)),
        ("-10%", "800k to 1.2M", (900_000, 800_000, 1_200_000)),
        ("-$50k", "-100k to +10k", (950_000, 900_000, 1_010_000)),
        ("1m", "900k-1.1m", (1_000_000, 900_000, 1_100_000)),
        ("-1.5m", "10%", (-500_000, -550_000, -450_000)),
    ],
)
def test_two_fields_make_a_forecast(expected, margin, forecast):
    assert read_forecast(expected, margin, cash=1_000_000) == forecast


@pytest.mark.parametrize(
    ("expected", "margin", "at_fault"),
    [
        ("", "5%", "expected"),
        ("5%", "1", "expected"),
        ("1e30", "1", "expected"),
        ("1m", "", "margin"),
        ("1m", "-5", "margin"),
        ("1m", "2m to 3m", "margin"),
        ("1m", "1 to 2 to 3", "margin"),
    ],
)
def test_a_fault_names_its_field(expected, margin, at_fault):
    with pytest.raises(Refused) as refusal:
        read_forecast(expected, margin, cash=1_000_000)
    assert refusal.value.argument == at_fault
