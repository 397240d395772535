"""Words for how the runs of a race stand at each step."""

from collections.abc import Mapping

import numpy as np

Cases = dict[str, np.ndarray | bool]


def first_that_holds(cases: Cases, step: np.ndarray) -> np.ndarray:
    """At each step, the name of the first case that holds."""
    holds = np.empty((len(cases), len(step)), bool)
    for row, case in zip(holds, cases.values(), strict=True):
        row[:] = case
    names: np.ndarray = np.array(list(cases))[holds.argmax(axis=0)]
    return names


def listed(flags: Mapping[str, np.ndarray], titles: Mapping[str, str]) -> np.ndarray:
    """At each step, the titles of the runs whose flag is up, in words."""
    codes = 2 ** np.arange(len(flags)) @ np.array(list(flags.values()))
    words = []
    for code in range(codes.max() + 1):
        names = [titles[name] for place, name in enumerate(flags) if code >> place & 1]
        words.append(" and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]])))
    column: np.ndarray = np.array(words)[codes]
    return column
