"""Language models, reached through Inspect."""
