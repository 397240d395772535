"""The bases, settings and parts that the models are made of."""
