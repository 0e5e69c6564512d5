"""The tools that change or read the player's settings."""
