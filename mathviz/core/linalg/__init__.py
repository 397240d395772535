"""Vectors, scaling and the normal equations."""
