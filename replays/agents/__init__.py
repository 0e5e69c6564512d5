"""Players that need no model: plans, users' own code, and the built-in agents."""
