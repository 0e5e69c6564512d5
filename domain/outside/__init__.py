"""The economy and the competitors."""
