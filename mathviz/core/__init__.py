"""The mathematics: arrays in, arrays or frozen dataclasses out."""
