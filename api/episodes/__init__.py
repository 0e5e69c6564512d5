"""A language model playing a whole game, on Inspect."""
