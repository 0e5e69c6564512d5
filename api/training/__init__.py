"""The game as an environment for training language models."""
