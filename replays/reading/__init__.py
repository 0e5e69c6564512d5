"""Reading a run's past. All but `why` goes by the log alone, and so works for runs of any rules version."""
