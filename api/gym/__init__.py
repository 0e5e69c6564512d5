"""The game for Gymnasium. Importing this registers it, as `gymnasium.make("ceosim.api.gym:CeoBench-v0")` does."""

from ceosim.engine.extras import needs_extra

try:
    import gymnasium
except ImportError:
    raise ImportError(needs_extra("the Gymnasium environment", "gym")) from None

gymnasium.register("CeoBench-v0", entry_point="ceosim.api.gym.environment:CeoBenchEnv")
