"""Seeded data sets."""
