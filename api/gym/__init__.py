"""The game for Gymnasium. Importing this registers it, as `gymnasium.make("ceosim.api.gym:CeoBench-v1")` does."""

import warnings

from ceosim.engine.extras import needs_extra

try:
    import gymnasium
except ImportError:
    raise ImportError(needs_extra("the Gymnasium environment", "gym")) from None

gymnasium.register("CeoBench-v0", entry_point="ceosim.api.gym.environment:CeoBenchEnv")
gymnasium.register("CeoBench-v1", entry_point="ceosim.api.gym.v1.environment:CeoBenchEnv")

# Gymnasium calls every version but the newest out of date. A program that makes errors of warnings must keep working.
warnings.filterwarnings("ignore", ".*CeoBench-v0 is out of date", DeprecationWarning)
