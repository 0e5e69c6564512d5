"""The game's fixed vocabulary and limits. The log refers to groups, plans and sources by their index here."""

import numpy as np

GROUPS = (
    *(f"S{number}" for number in range(1, 4)),
    *(f"E{number}" for number in range(1, 4)),
    *(f"D_S{number:02}" for number in range(1, 11)),
    *(f"D_E{number:02}" for number in range(1, 11)),
)
PLANS = ("A", "B", "C")
CHANNELS = ("social_media", "search_ads", "linkedin", "content_marketing", "referral_program")
SOURCES = (*CHANNELS, "network")

GROUP_INDEX = {name: index for index, name in enumerate(GROUPS)}
PLAN_INDEX = {name: index for index, name in enumerate(PLANS)}
CHANNEL_INDEX = {name: index for index, name in enumerate(CHANNELS)}
IS_ENTERPRISE = np.array(["E" in name for name in GROUPS])

GROUP_COUNT = len(GROUPS)
PLAN_COUNT = len(PLANS)
CHANNEL_COUNT = len(CHANNELS)
SOURCE_COUNT = len(SOURCES)
NETWORK = SOURCES.index("network")

WEEK_DAYS = 7
MONTH_DAYS = 30

OBSERVER_ID = 1  # the placeholder customer who authors posts from outside; real ids follow

MAX_DOLLARS = 1_000_000_000
MAX_DAILY_ADVERTISING_DOLLARS = 10_000_000
MAX_DAYS = 3650
MAX_INPUT_BYTES = 16 * 2**20
MAX_CUSTOMER_ID = 2_000_000_000
MAX_LEADS_PER_DAY = 10_000_000
MAX_CASH_CENTS = 2**62
