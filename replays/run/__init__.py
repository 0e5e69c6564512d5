"""Keeping one run: its history, its commands, its checks, and the player's view of it."""
