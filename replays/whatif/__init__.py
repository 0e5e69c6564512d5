"""Playing a run's days again with something changed, and measuring what the change was worth."""
