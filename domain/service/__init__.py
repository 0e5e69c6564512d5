"""Usage, outages and support."""
