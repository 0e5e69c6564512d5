"""Negotiation with enterprises."""
