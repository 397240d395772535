"""Words for runs on a typed function. They claim no minimum and no stability limit."""

from collections.abc import Mapping

import numpy as np

from mathviz.core.formula.curve import Survey
from mathviz.core.formula.descent import TypedRun
from mathviz.core.formula.function import TypedFunction

from .base import Frames
from .standings import Cases, first_that_holds, listed

# What a race's table says of a run that was cut short.
_STOPS = {
    "outside": "outside the domain",
    "pole": "on a pole",
    "no_slope": "no gradient",
    "flew_off": "flew off",
    "fell_away": "fell away",
}
TIE = 0.01  # Losses within this share of each other may print alike, so neither leads.


def curve_ending(
    function: TypedFunction, survey: Survey, run: TypedRun, rate: float
) -> tuple[str, int]:
    """How a run on a curve ends, and the step at which that shows."""
    w, level, last = run.path[:, 0], run.is_level(survey.usual_slope), len(run.path) - 1
    if run.stop:
        return f"typed_{run.stop}", last
    if rate == 0:
        return "frozen", 0
    if not run.steepness[0]:
        return "no_step", 0
    if level[-1] and not function.has_kink(run.path[-1]):
        return "leveled", max(int(level.argmax()), 1)
    if not run.steepness[-1]:
        return "no_step", int(level.argmax())
    if np.ptp(np.sign(run.gradient[-10:])):
        hops = ((w[-10:].min() < survey.kinks) & (survey.kinks < w[-10:].max())).any()
        return "hopping" if hops else "swinging", last
    return "crawling", last


def curve_remarks(
    function: TypedFunction, survey: Survey, frames: Frames, ending: str, ending_step: int
) -> Frames:
    """At each step, the lie of the ground and what the step that led there did."""
    step, w, slope = frames["step"], frames["w"], frames["slope"]
    before, side = np.maximum(step - 1, 0), np.searchsorted(survey.poles, w)
    remarks: Cases = {
        ending: step >= ending_step,
        "ready": step == 0,
        "over_pole": side != side[before],
        "turned": np.sign(slope) * np.sign(slope[before]) < 0,
        "flatter": np.abs(slope) < np.abs(slope[before]),
        "steeper": True,
    }
    kink = function.has_kink(w[:, None])
    return {
        "remark": first_that_holds(remarks, step),
        "tilt": np.select([np.isnan(slope), kink], ["no_tilt", "kink"], frames["tilt"]),
    }


def race_frames(
    function: TypedFunction,
    runs: Mapping[str, TypedRun],
    usual_slope: float,
    step: np.ndarray,
    titles: Mapping[str, str],
) -> Frames:
    """The state of each run of a race, and who is lowest. A run that was cut short stays put."""
    frames, ended, places = {}, {}, []
    for name, run in runs.items():
        row = np.minimum(step, len(run.path) - 1)
        ended[name] = (step >= len(run.path) - 1) & bool(run.stop)
        moves = np.diff(run.path, axis=0, prepend=run.path[:1], append=run.path[-1:])
        with np.errstate(all="ignore"):
            turns = np.sum(moves[1:] * moves[:-1], axis=1) < 0
        states: Cases = {
            _STOPS.get(run.stop, ""): ended[name],
            "on a kink": function.has_kink(run.path)[row],
            "nearly level": run.is_level(usual_slope)[row],
            "standing still": not moves.any(),
            "swinging": turns[row],
            "moving": True,
        }
        frames[f"state_{name}"] = first_that_holds(states, step)
        frames[f"steepness_{name}"] = run.steepness[row]
        places.append(np.column_stack([run.loss, run.steepness, run.path])[row])
    losses = np.where(list(ended.values()), np.inf, np.array(places)[..., 0])
    lowest = losses.min(axis=0)
    with np.errstate(all="ignore"):
        leads = losses - lowest <= TIE * np.abs(lowest)
    _, steepness, first, second = np.array(places)[losses.argmin(axis=0), step].T
    standings: Cases = {
        "none_left": np.isinf(lowest),
        "all_level": leads.all(axis=0),
        "tied": leads.sum(axis=0) > 1,
        "in_front": True,
    }
    return frames | {
        "gone": listed(ended, titles),
        "leader": listed(dict(zip(runs, leads, strict=True)), titles),
        "lowest": np.where(np.isinf(lowest), np.nan, lowest),
        "lowest_steepness": steepness,
        "lowest_first": first,
        "lowest_second": second,
        "standing": first_that_holds(standings, step),
    }
