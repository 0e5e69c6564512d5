"""What the player is shown after each step."""
