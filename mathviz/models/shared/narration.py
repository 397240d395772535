"""Names for what each step of a run did. The lessons' texts hold a phrase for each name."""

import numpy as np

from mathviz.core.descent.convergence import target_excess
from mathviz.core.descent.run import Run, Verdict


def progress(run: Run) -> np.ndarray:
    """How the loss compares with the step before."""
    loss = run.loss
    change = np.diff(run.excess, prepend=run.excess[0])
    slight = np.abs(change) < 0.02 * loss  # Both losses would print alike.
    return np.select(
        [np.arange(len(loss)) == 0, np.abs(change) <= 1e-9 * run.excess, change > 0],
        ["first", "level", np.where(slight, "rose_slightly", "rose")],
        np.where(slight, "fell_slightly", "fell"),
    )


def reasons(run: Run) -> np.ndarray:
    """Why the path looks as it does at each step; from the verdict's step on, the verdict."""
    step = np.arange(run.steps + 1)
    if run.verdict in (Verdict.AT_MINIMUM, Verdict.FROZEN):
        return np.full(len(step), run.verdict.value)
    if run.verdict is Verdict.BOUNCING:
        return np.where(step == 0, "ready", "bouncing")
    if run.verdict is Verdict.DIVERGED:
        rising = np.diff(run.excess, prepend=np.inf) > 0
        return np.select(
            [step == 0, rising & (step >= run.verdict_step), rising],
            ["ready_to_diverge", "diverged", "diverging"],
            "will_diverge",
        )

    # The step that led here: did the path turn back after it, and did it aim at the minimum?
    before = np.maximum(step - 1, 0)
    turned = np.sum(run.gradient[before] * run.gradient, axis=1) < 0
    offset = (run.path - run.bowl.nearest_minimum(run.path[0]))[before]
    lengths = np.linalg.norm(offset, axis=1) * np.linalg.norm(run.gradient[before], axis=1)
    aimed = np.sum(offset * run.gradient[before], axis=1) >= 0.9995 * lengths
    shares = run.bowl.shares(run.path)[before]
    on_floor = (shares[:, -1] > 0.9 * shares.sum(axis=1)) & (run.bowl.condition_number > 4)
    return np.select(
        [step >= run.verdict_step, step == 0, turned & aimed, turned, on_floor, aimed],
        [_ending(run), "ready", "overshoots", "zigzags", "creeps", "aims"],
        "descends",
    )


def _ending(run: Run) -> str:
    if run.verdict is Verdict.CONVERGED:
        return "converged"
    across = run.bowl.shares(run.path[-1])[0] > target_excess(run.excess[0], run.bowl.spread)
    return "crawling_across" if across and run.rate > 0.95 * run.bowl.limit else "crawling"


def outcome(run: Run) -> str:
    """The whole run in two or three words, for a label."""
    if run.steps_needed is not None:
        return f"{run.steps_needed:,} step{'' if run.steps_needed == 1 else 's'}"
    return {
        Verdict.DIVERGED: "diverges",
        Verdict.BOUNCING: "bounces for ever",
        Verdict.FROZEN: "never moves",
    }.get(run.verdict, "over 10¹⁵ steps")
