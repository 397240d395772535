"""Seeded data sets, and the reader for a learner's own table."""
