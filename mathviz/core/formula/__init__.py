"""Functions that a learner types. Their text becomes a tree, and is never run as code."""
