"""Reading a run's past. All of it goes by the log alone, and so works for runs of any rules version."""
