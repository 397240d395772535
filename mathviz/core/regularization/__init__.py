"""Penalties, their paths, and choosing their strength."""
