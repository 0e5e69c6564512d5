"""`CeoBench-v1`: few levers that move the settings from where they stand, and normalised observations.

The order and meaning of both are a promise to trained policies: a change needs a new version in the environment's id.
"""
