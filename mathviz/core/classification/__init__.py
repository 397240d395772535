"""Logistic regression, and the measures by which a classifier is judged."""
