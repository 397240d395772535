"""Distributions and conditional probability."""
