"""Draws from a distribution, and averages of draws, beside their exact probabilities."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from mathviz.core.probability.distributions import (
    Binomial,
    Cauchy,
    Continuous,
    Discrete,
    Distribution,
    Erlang,
    Interval,
    Normal,
    Poisson,
)

from .shared.base import Model, Refused, Values, gesture
from .shared.settings import Choice, Count, Quantity
from .shared.wording import written

MAX_DRAWS = 20_000
MAX_AVERAGED = 50
NEARLY_SURE = 0.9995  # Three digits would round a larger chance to 100%.
ALMOST = {"nearly_always": "almost 100", "nearly_never": "almost 0"}
FAR = 2 * 10**6
CENTERS = {"skewed": 1.0, "cauchy": 0.0}
# Each family has a scale of its own, so each keeps its own interval.
ENDS = {
    "normal": ("low", "high"),
    "binomial": ("fewest", "most"),
    "poisson": ("fewest_events", "most_events"),
}


Family = Normal | Binomial | Poisson


@lru_cache(maxsize=16)
def sample(distribution: Family, size: int, seed: int) -> np.ndarray:
    """Seeded draws. A larger sample begins with the smaller one."""
    return distribution.sample(size, np.random.default_rng(seed))


@lru_cache(maxsize=4)
def running_averages(kind: str, size: int, seed: int) -> np.ndarray:
    """Rows of seeded draws, in which column k − 1 averages the first k."""
    rng = np.random.default_rng(seed)
    shape = (size, MAX_AVERAGED)
    draws = rng.standard_exponential(shape) if kind == "skewed" else rng.standard_cauchy(shape)
    return np.asarray(draws.cumsum(axis=1) / np.arange(1, MAX_AVERAGED + 1))


@dataclass(frozen=True)
class Experiment[Kind: Distribution]:
    """A distribution, some draws from it, and an interval to count them in."""

    distribution: Kind
    draws: np.ndarray
    interval: Interval

    @cached_property
    def inside(self) -> np.ndarray:
        return self.interval.contains(self.draws)

    @cached_property
    def split(self) -> np.ndarray:
        return self.distribution.split(self.interval)


class Distributions(Model):
    """One of three families with an interval, or averages of skewed and of Cauchy draws."""

    view = Choice(
        {"single": "Single draws", "averages": "Averages"},
        label="Look at",
        doc="Draws one by one, or averages of several.",
    )
    family = Choice(
        {"normal": "Normal", "binomial": "Binomial", "poisson": "Poisson"},
        label="Distribution",
        doc="A measurement, a count of successes, or a count of events.",
    )
    mean = Quantity(45, (-1000, 1000), slider=(25, 65), label="Mean μ", doc="The bell's middle.")
    sd = Quantity(
        12, (0.001, 1000), slider=(3, 16), label="Standard deviation σ", doc="The bell's width."
    )
    trials = Count(100, (1, 10**6), slider=(1, 100), label="Trials m", doc="Tries in one draw.")
    chance = Quantity(
        0.082, (0, 1), slider=(0, 1), label="Chance of success q", doc="The same for each trial."
    )
    events = Quantity(
        3,
        (0, 10**6),
        slider=(0.1, 50),
        log=True,
        label="Rate r",
        doc="The average number of events in one draw.",
    )
    low = Quantity(33, (-FAR, FAR), label="Interval from", doc="One end, for the normal.")
    high = Quantity(57, (-FAR, FAR), label="Interval to", doc="The other end, for the normal.")
    fewest = Count(4, (0, FAR), label="Successes from", doc="One end, for the binomial.")
    most = Count(13, (0, FAR), label="Successes to", doc="The other end, for the binomial.")
    fewest_events = Count(2, (0, FAR), label="Events from", doc="One end, for the Poisson.")
    most_events = Count(5, (0, FAR), label="Events to", doc="The other end, for the Poisson.")
    ends = Choice(
        {"included": "Included", "excluded": "Left out"},
        label="Ends of the interval",
        doc="Whether a draw that lands exactly on an end counts.",
    )
    averaged = Count(
        5,
        (1, MAX_AVERAGED),
        slider=(1, MAX_AVERAGED),
        label="Draws in each average k",
        doc="How many draws go into one average.",
    )
    reach = Quantity(
        0.5, (0, 6), label="Distance from the center", doc="How near an average must be to count."
    )
    draws = Count(100, (0, MAX_DRAWS), label="Size of the pile", doc="How many are drawn so far.")
    seed = Count(3, (0, 10**6), label="Seed", doc="Picks the draws.")

    @cached_property
    def distribution(self) -> Family:
        if self.family == "normal":
            return Normal(self.mean, self.sd)
        if self.family == "binomial":
            return Binomial(self.trials, self.chance)
        return Poisson(self.events)

    @property
    def discrete(self) -> bool:
        return isinstance(self.distribution, Discrete)

    @property
    def handles(self) -> list[float]:
        """The interval's two ends, which may have been dragged past each other."""
        return [getattr(self, name) for name in ENDS[self.family]]

    @cached_property
    def single(self) -> Experiment[Family]:
        interval = Interval(min(self.handles), max(self.handles), self.ends == "included")
        return Experiment(
            self.distribution, sample(self.distribution, self.draws, self.seed), interval
        )

    @cached_property
    def averages(self) -> dict[str, Experiment[Continuous]]:
        k = self.averaged
        rows = 1000 if self.draws <= 1000 else MAX_DRAWS  # Two sizes, so Draw finds them cached.
        return {
            kind: Experiment(
                Erlang(k, rate=k) if kind == "skewed" else Cauchy(),
                running_averages(kind, rows, self.seed)[: self.draws, k - 1],
                Interval(center - self.reach, center + self.reach),
            )
            for kind, center in CENTERS.items()
        }

    @cached_property
    def values(self) -> Values:
        own = self._of_single() if self.view == "single" else self._of_averages()
        return {"bounds": sorted(self.handles), "math": f"math_{self.view}", **own}

    def _of_single(self) -> Values:
        trial, (center, spread) = self.single, self.distribution.moments
        low, high, closed = trial.interval
        below, probability, above = trial.split
        hits, sign = int(trial.inside.sum()), "≤" if closed else "<"
        remark = "ends_count" if self.discrete else "ends_weightless"
        return {
            "event": f"{written(low)} {sign} x {sign} {written(high)}",
            "span": f"{written(low)} and {written(high)}",
            "ends_are": "included" if closed else "left out",
            "probability": probability,
            "equals": "≈" if self.kinds[1] in ALMOST else "=",
            "chances": [
                ALMOST.get(kind, 100 * part)
                for kind, part in zip(self.kinds, trial.split, strict=True)
            ],
            "percent": 100 * probability,
            "below": 100 * below,
            "above": 100 * above,
            "hits": hits,
            "share": 100 * hits / max(self.draws, 1),
            "latest": trial.draws[-1] if self.draws else 0,
            "standard_error": 100 * math.sqrt(probability * (below + above) / max(self.draws, 1)),
            "center": center,
            "spread": spread,
            "tally": {0: "no_draws", 1: "one_inside" if hits else "one_outside"}.get(
                self.draws, "counted"
            ),
            "exactly": "certain" if spread == 0 else self.kinds[1],
            "formula": f"formula_{self.family}",
            "remark": remark,
            "estimate": "estimated" if self.draws else "not_estimated",
        }

    @cached_property
    def kinds(self) -> list[str]:
        """Below, inside and above: a probability that prints as 0 or 100% need not be either."""
        (mean, sd), least, most = self.distribution.moments, -math.inf, math.inf
        if isinstance(self.distribution, Discrete):
            least, most = (0, self.distribution.largest) if sd else (mean, mean)
        low, high = self.distribution.ends(self.single.interval)
        possible = [least < low, max(low, least - 0.5) < min(high, most + 0.5), high < most]

        def kind(can_occur: bool, chance: float) -> str:
            if not can_occur:
                return "empty"
            if chance > NEARLY_SURE and sum(possible) > 1:
                return "nearly_always"
            return "exact" if chance else "nearly_never"

        return [kind(*part) for part in zip(possible, self.single.split, strict=True)]

    def _of_averages(self) -> Values:
        values: Values = {
            "tally": "averaged" if self.averaged > 1 else "not_averaged",
            "exactly": "cauchy_stays" if self.averaged > 1 else "average_more",
            "near": written(self.reach),
            "spread": 1 / math.sqrt(self.averaged),
            "skewness": 2 / math.sqrt(self.averaged),
        }
        for kind, trial in self.averages.items():
            values[f"{kind}_percent"] = 100 * trial.split[1]
            nearly = trial.split[1] > NEARLY_SURE  # No average is ever certain to be near.
            values[f"{kind}_chance"] = "almost 100" if nearly else values[f"{kind}_percent"]
            values[f"{kind}_hits"] = int(trial.inside.sum())
        return values

    def _draw(self, more: int) -> None:
        if self.draws == MAX_DRAWS:
            raise Refused(f"The pile is full at {MAX_DRAWS:,} draws. Press Clear for a new one.")
        self.draws = min(self.draws + more, MAX_DRAWS)

    @gesture
    def draw_one(self) -> None:
        self._draw(1)

    @gesture
    def draw_hundred(self) -> None:
        self._draw(100)

    @gesture
    def draw_ten_thousand(self) -> None:
        self._draw(10_000)

    @gesture
    def clear(self) -> None:
        """Start a new pile, which will hold other draws."""
        self.param.update(draws=0, seed=(self.seed + 1) % 10**6)

    @gesture
    def center_interval(self) -> None:
        """Put the ends a standard deviation to either side of the mean."""
        mean, sd = self.distribution.moments
        digits = 0 if self.discrete else 2 - math.floor(math.log10(sd))
        for index, end in enumerate((mean - sd, mean + sd)):
            self.move_end(round(end, digits), 0, index)

    @gesture
    def move_end(self, x: float, _: float, index: float) -> None:
        end = max(round(x), 0) if self.discrete else x
        setattr(self, ENDS[self.family][index > 0], end)

    @gesture
    def move_reach(self, x: float, _: float, index: float) -> None:
        """Drag an end on the skewed plot (index 0) or on the Cauchy plot (index 1)."""
        self.reach = min(round(abs(x - CENTERS["cauchy" if index else "skewed"]), 2), 6)
