"""What views are made of, as plain data: plots, tables, their marks, and the theme."""

from .basic import *  # noqa: F403
