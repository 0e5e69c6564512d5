"""The read side: what a player is shown, made from the log and the state."""
