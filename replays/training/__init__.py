"""What the environments for learning share: where an episode starts, and what a turn is worth."""
