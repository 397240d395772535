"""How a lesson's claims are declared. `test_claims.py` checks them.

Each lesson has a module here, named like its folder, with a `claims = Claims(...)`.
A check decides by other means than the code that chose the phrase, and asserts.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field


@dataclass
class Claims:
    """`links` and `states` reach what random settings and drags seldom do.

    `states(rng)` yields models. `random` is how many states are drawn from the settings' ranges.
    `no_claim` names the phrases that only instruct, define, or quote readings.
    `solutions` has a learner's moves for each task with a goal: `(setting, text)` for a control or
    the player, `(gesture, *numbers)` for a handle, cell or button, or the name of a preset.
    """

    links: Iterable[str] = ()
    states: Callable = lambda rng: ()
    random: int = 240
    no_claim: Iterable[str] = ()
    solutions: dict = field(default_factory=dict)
    exercise: Callable | None = None
    phrases: dict = field(default_factory=dict)
    invariants: list = field(default_factory=list)
    series: Callable | None = None

    def phrase(self, *names):
        """Decorates `check(model, row)`, for each row of the frames that shows such a phrase."""

        def register(check):
            for name in names:
                self.phrases.setdefault(name, []).append(check)
            return check

        return register

    def always(self, check):
        """Decorates `check(model)`, for claims in labels, cells, notes and printed arithmetic."""
        self.invariants.append(check)
        return check

    def tried(self, check):
        """Decorates `check(before, after)`, on what the script prints without and with Try it."""
        self.exercise = check
        return check

    def plotted(self, expected):
        """Decorates `expected(model)`, which gives `{plot: {series: (x, y)}}` from the model.

        The values are those at the cursor, without gaps. A series whose points are merely sampled
        from a curve gives a function `check(x, y, *more)` instead.
        """
        self.series = expected
        return expected


def shown(value, digits=3):
    """The number that a reader sees in a slot."""
    if float(value).is_integer() and abs(value) < 1e7:
        return float(value)
    return float(f"{value:.{digits}g}")
