"""The numbers that a fit uses, once a target and features have been chosen from a table."""

import io
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mathviz.core.arrays import Array


@dataclass(frozen=True, eq=False)
class Dataset:
    """Features X (n, p) and a target y (n,), without gaps. `notes` say what was left out."""

    X: Array = field(repr=False)
    y: Array = field(repr=False)
    names: tuple[str, ...]
    target: str
    notes: tuple[str, ...] = ()
    levels: tuple[str, ...] = ()  # what 0 and 1 stand for, if y is a pair of classes
    _results: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False)

    def cached[T](self, key: Hashable, compute: Callable[[], T]) -> T:
        """The result of `compute`, which is called once. It is freed with the data set."""
        if key not in self._results:
            self._results[key] = compute()
        result: T = self._results[key]
        return result

    def to_csv(self) -> bytes:
        """One line of names, then the features and the target with every digit."""
        file = io.BytesIO()
        file.write((",".join(map(_as_text, (*self.names, self.target))) + "\n").encode())
        try:
            import polars as pl  # many times faster, but absent in a browser
        except ImportError:
            np.savetxt(file, np.column_stack([self.X, self.y]), fmt="%s", delimiter=",")
            return file.getvalue()
        columns = {f"x{j}": column for j, column in enumerate(self.X.T)}
        pl.DataFrame({**columns, "y": self.y}).write_csv(file, include_header=False)
        return file.getvalue()


def _as_text(name: str) -> str:
    """A quoted cell on one line. An apostrophe keeps a spreadsheet from running it as a formula."""
    name = " ".join(name.splitlines()).replace('"', '""')
    return f'"\'{name}"' if name.lstrip().startswith(tuple("=+-@＝＋－＠")) else f'"{name}"'
