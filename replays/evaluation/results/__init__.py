"""Results of whole games, one to a row: what sweeps write and leaderboards read."""
