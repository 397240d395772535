"""Gradient descent, its variants, and the losses that it is shown on."""
