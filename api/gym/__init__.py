"""The game for Gymnasium. Importing this registers it, as `gymnasium.make("ceosim.api.gym:CeoBench-v0")` does."""

import gymnasium

gymnasium.register("CeoBench-v0", entry_point="ceosim.api.gym.environment:CeoBenchEnv")
