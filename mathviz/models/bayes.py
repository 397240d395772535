"""A thousand people, split by a condition and by evidence of it."""

import operator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mathviz.core.probability.bayes import (
    EVERYONE,
    A,
    B,
    C,
    conditional,
    joint,
    natural_frequencies,
)

from .shared.base import Model, Values, gesture
from .shared.settings import Choice, Quantity
from .shared.wording import enough_digits, operands, written

SIZE = 1000
STORIES = {
    "hospital": {
        "person": "patient",
        "people": "patients",
        "outcome": "will be readmitted",
        "a": "got readmitted",
        "not_a": "did not",
        "b": "had a past stay",
        "not_b": "had no past stay",
        "c": "lived alone",
    },
    "subscribers": {
        "person": "subscriber",
        "people": "subscribers",
        "outcome": "will cancel",
        "a": "canceled",
        "not_a": "did not",
        "b": "filed a ticket",
        "not_b": "filed no ticket",
        "c": "paid late",
    },
    "test": {
        "person": "person",
        "people": "people",
        "outcome": "have a disease",
        "a": "had the disease",
        "not_a": "did not",
        "b": "tested positive",
        "not_b": "tested negative",
        "c": "had symptoms",
    },
}


@dataclass(frozen=True)
class Group:
    """People with the same evidence. `risk` is P(A | evidence), if that evidence can occur."""

    name: str
    cells: np.ndarray
    risk: float | None
    flagged: bool


def _chance(default: float, label: str, doc: str) -> Quantity:
    return Quantity(default, (0, 1), slider=(0, 1), label=label, doc=doc)


class Bayes(Model):
    """A prior and the likelihoods of two pieces of evidence, and whom to count."""

    view = Choice(
        {"one": "One clue", "two": "Two clues", "alert": "Alerts"},
        label="Look at",
        doc="The evidence B, a second piece of evidence C, or whom a threshold flags.",
    )
    story = Choice(
        {"hospital": "Hospital", "subscribers": "Subscribers", "test": "Medical test"},
        label="Story",
        doc="What A, B and C stand for. The numbers stay as they are.",
    )
    given = Choice(
        {"b": "With B", "not_b": "No B", "a": "With A", "all": "Everyone"},
        label="Whom to count",
        doc="With one clue, the people who still count. The others are dimmed.",
    )
    prior = _chance(0.15, "Prior P(A)", "How common A is before any evidence.")
    b_if_a = _chance(0.6, "Likelihood P(B | A)", "How common B is among those with A.")
    b_if_not = _chance(0.2, "Likelihood P(B | not A)", "How common B is among the rest.")
    evidence = Choice(
        {"one": "B alone", "two": "B and C"},
        label="Alerts go by",
        doc="C is independent of B among those with A, and among the rest.",
    )
    c_if_a = _chance(0.5, "Likelihood P(C | A)", "How common C is among those with A.")
    c_if_not = _chance(0.2, "Likelihood P(C | not A)", "How common C is among the rest.")
    threshold = _chance(0.5, "Alert threshold", "People with at least this risk of A are flagged.")

    @property
    def uses_c(self) -> bool:
        return bool((self.evidence if self.view == "alert" else self.view) == "two")

    @property
    def condition(self) -> str:
        """Who still counts. Only the first view leaves that to the learner."""
        return {"two": "both", "alert": "flagged"}.get(self.view, str(self.given))

    @property
    def _chances(self) -> tuple[float, tuple[float, float], tuple[float, float]]:
        return self.prior, (self.b_if_a, self.b_if_not), (self.c_if_a, self.c_if_not)

    @cached_property
    def exact(self) -> np.ndarray:
        return joint(*self._chances)

    @cached_property
    def counts(self) -> np.ndarray:
        return natural_frequencies(SIZE, *self._chances)

    def count(self, event: np.ndarray) -> int:
        return int(self.counts[event].sum())

    def is_rounded(self, *events: np.ndarray) -> bool:
        """Whether any of these events would hold a fraction of a person."""
        exact = [SIZE * self.exact[event].sum() for event in events]
        return not np.allclose([self.count(event) for event in events], exact, 1e-9, 0)

    @cached_property
    def groups(self) -> list[Group]:
        events = {"with B": B, "without B": ~B}
        if self.uses_c:
            events = {
                "with B and C": B & C,
                "with B only": B & ~C,
                "with C only": ~B & C,
                "with neither": ~B & ~C,
            }
        groups = []
        for name, cells in events.items():
            risk = conditional(self.exact, A, cells)
            flagged = risk is not None and risk >= self.threshold * (1 - 1e-12)
            groups.append(Group(name, cells, risk, flagged))
        return groups

    @cached_property
    def flagged(self) -> np.ndarray:
        return np.asarray(np.any([g.cells & g.flagged for g in self.groups], axis=0))

    @cached_property
    def risk_digits(self) -> int:
        """Enough digits to show that each risk which raises no alert is below the threshold."""
        below = [g.risk for g in self.groups if g.risk is not None and not g.flagged]
        return enough_digits(
            [self.threshold, *below], lambda cut, *risks: all(r < cut for r in risks)
        )

    def beside_threshold(self, chance: float) -> str:
        return written(100 * chance, self.risk_digits)

    @cached_property
    def counted(self) -> np.ndarray:
        """The cells that the condition keeps."""
        events = {"b": B, "not_b": ~B, "both": B & C, "a": A, "all": EVERYONE}
        return events.get(self.condition, self.flagged)

    @cached_property
    def values(self) -> Values:
        return {
            **STORIES[self.story],
            **self._fraction(),
            **self._rule(),
            **self._alert(),
            "prior_percent": 100 * self.prior,
            "b_if_a_percent": 100 * self.b_if_a,
            "b_if_not_percent": 100 * self.b_if_not,
        }

    def _fraction(self) -> Values:
        """The share of those who still count that have A; or, given A, that have B."""
        asked = B if self.condition == "a" else A
        part, whole = self.count(asked & self.counted), self.count(self.counted)
        exact = conditional(self.exact, asked, self.counted)
        share = part / max(whole, 1)
        if exact is None:
            finding = "nobody_flagged" if self.condition == "flagged" else "impossible"
            result = "silent"
        elif not whole:
            finding, result = "too_rare", "uncounted"
        elif self.condition == "flagged":
            finding, result = "among_flagged", "misses"
        else:
            finding = f"among_{self.condition}"
            result = "rounded" if abs(share - exact) > 1e-9 * exact else "agrees"
        names = {"b": "B", "not_b": "not B", "both": "B and C", "a": "A", "flagged": "flagged"}
        asks = {"a": "P(B | A)", "all": "P(A)"}.get(self.condition)
        return {
            "part": part,
            "whole": whole,
            "noun": STORIES[self.story]["person" if whole == 1 else "people"],
            "share": 100 * share,
            "percent": 100 * (exact or 0),
            "condition": names.get(self.condition, ""),
            "asked": (asks or f"P(A | {names[self.condition]})").replace(" ", "\N{NO-BREAK SPACE}"),
            "finding": finding,
            "result": result,
        }

    def _rule(self) -> Values:
        """The parts of Bayes' rule, and what is undefined among them."""
        after, without, both = (conditional(self.exact, A, given) for given in (B, ~B, B & C))
        hits, false_alarms = self.exact[A & B].sum(), self.exact[~A & B].sum()
        values: Values = {
            "p_b": hits + false_alarms,
            "with_a": [written(p) for p in (self.prior, self.b_if_a, hits)],
            "with_rest": [written(p) for p in (1 - self.prior, self.b_if_not, false_alarms)],
            "total": written(hits + false_alarms),
            "specificity": 1 - self.b_if_not,
            "rule": "no_rule" if after is None else "bayes_rule",
            "second": "no_second" if both is None else "second_rule",
        }
        known = {"posterior": after, "without": without, "posterior_both": both}
        for name, given in (("posterior", B), ("posterior_both", B & C)):
            if known[name] is not None:
                terms = self.exact[A & given].sum(), self.exact[~A & given].sum()
                values[f"{name}_terms"] = operands(lambda a, rest: a / (a + rest), *terms)
        for name, base in (("lift", self.prior), ("relative_risk", without)):
            values[f"{name}_is"] = f"no_{name}"
            if after is not None and base and base > 1e-300:  # Below that, the ratio overflows.
                values[name], values[f"{name}_is"] = after / base, f"has_{name}"
                values[f"{name}_terms"] = operands(operator.truediv, after, base)
        return values | {name: value for name, value in known.items() if value is not None}

    def _alert(self) -> Values:
        highest = max(group.risk or 0 for group in self.groups)
        return {
            "cutoff": self.beside_threshold(self.threshold),
            "highest": self.beside_threshold(highest),
            "flagged": self.count(self.flagged),
            "caught": self.count(self.flagged & A),
            "missed": self.count(~self.flagged & A),
        }

    @gesture
    def move_threshold(self, percent: float, _: float) -> None:
        self.threshold = min(max(round(percent), 0), 100) / 100
