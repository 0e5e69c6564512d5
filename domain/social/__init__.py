"""The social feed. Only the CEO's posts act on the world; the rest are signals."""
