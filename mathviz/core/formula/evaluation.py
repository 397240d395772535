"""The values of trees. What has no value is NaN or infinite, and nothing raises an error."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mathviz.core.arrays import Array

from .expression import OPERATIONS, Node


class Program:
    """Trees as one list of operations, in which a part that repeats is worked out once."""

    def __init__(self, trees: Sequence[Node], variables: int) -> None:
        # The variables come first. Each further place holds a constant, or awaits its step.
        self._places: list[Any] = [0.0] * variables
        self._steps: list[tuple[int, Any, Any, tuple[int, ...]]] = []
        known: dict[object, int] = {}

        def place(tree: Node) -> int:
            if tree.kind == "variable":
                return int(tree.value)
            parts = tuple(map(place, tree.parts)) if tree.constant is None else ()
            if (key := (tree.kind, parts) if parts else tree.constant) not in known:
                known[key] = len(self._places)
                self._places.append(tree.constant)
                if parts:
                    self._steps.append((known[key], *OPERATIONS[tree.kind], parts))
            return known[key]

        self._results = [place(tree) for tree in trees]

    def __len__(self) -> int:
        return len(self._steps)

    def on_arrays(self, w: Array) -> Array:
        """Each tree's value (..., trees) at points (..., variables)."""
        values = self._places.copy()
        values[: w.shape[-1]] = (w[..., i] for i in range(w.shape[-1]))
        with np.errstate(all="ignore"):
            for place, operation, _, parts in self._steps:
                values[place] = operation(*[values[part] for part in parts])
        results = np.empty((*w.shape[:-1], len(self._results)))
        for column, place in enumerate(self._results):
            results[..., column] = values[place]
        return results

    def on_floats(self, w: Sequence[float]) -> list[float]:
        """The same at one point, for the loop of a run."""
        values = self._places.copy()
        values[: len(w)] = map(float, w)
        for place, careful, quick, parts in self._steps:
            try:
                if len(parts) == 2:
                    values[place] = quick(values[parts[0]], values[parts[1]])
                else:
                    values[place] = quick(*[values[part] for part in parts])
            except ArithmeticError, ValueError:
                with np.errstate(all="ignore"):
                    values[place] = float(careful(*[values[part] for part in parts]))
        return [values[place] for place in self._results]
