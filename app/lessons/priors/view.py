"""Priors: likelihood times prior for one weight, and where the product peaks."""

import numpy as np

from mathviz.models.priors import Priors

from ... import marks
from ...engine.lesson import Lesson, Picture, Prediction
from ...marks.plot import Axis, Frame, Plot

TITLES = {"ridge": "Gaussian prior: ridge", "lasso": "Laplace prior: lasso"}


def half_width(m: Priors) -> float:
    return 4.25 * m.error


def weight_grid(m: Priors) -> np.ndarray:
    """Values of w: across any frame, and close together around each peak, however narrow."""
    reach = 1.5 * max(half_width(m), abs(m.estimate))
    close = m.error * np.sinh(np.linspace(-4, 4, 61)) / 7
    peaks = np.unique([0, m.estimate, m.values["ridge"], m.values["lasso"]])
    return np.unique(np.r_[np.linspace(-reach, reach, 241), np.ravel(peaks[:, None] + close)])


def densities(m: Priors, kind: str) -> Plot:
    w, half, mode = weight_grid(m), half_width(m), m.values[kind]
    crest = (m.estimate, float(m.likelihood(np.array(m.estimate))))
    top = 1.25 * max(1.3 * crest[1], m.max_density)
    frame = Frame((-half, half), (0, top), keep=[crest])
    side = "right" if m.estimate >= 0 else "left"
    away = m.error * np.array([1.6 if m.estimate < 0 else -1.6])
    posterior = np.column_stack([w, m.posterior(kind, w)])
    peak = np.array([mode, m.posterior(kind, np.array([mode]))[0]])
    mean = marks.NOWHERE
    if kind == "lasso":
        at = np.array([m.values["mean"]])
        mean = np.column_stack([at, m.posterior(kind, at)])
    return Plot(
        kind,
        TITLES[kind],
        f"Prior, likelihood and posterior of the weight. The posterior peaks at [[{kind}]].",
        Axis("weight w"),
        Axis("density"),
        frame,
        [
            marks.band(w, 0, posterior[:, 1], kind, spoiler=True),
            marks.curve(
                np.column_stack([w, m.prior(kind, w)]),
                "muted",
                1.6,
                "dashed",
                name="" if m.flat else "Prior",
            ),
            marks.curve(np.column_stack([w, m.likelihood(w)]), "run", name="Likelihood"),
            marks.curve(posterior, kind, 2.5, name="Posterior", spoiler=True),
            marks.segments(peak * [1, 0], peak, kind, 1.5, spoiler=True),
            marks.segments(mean * [1, 0], mean, "second", 1.5, dash="dotted", spoiler=True),
            marks.ring(mean, "second", name="Posterior mean", spoiler=True),
            marks.dots(peak, kind, 8, name="Posterior peak", spoiler=True),
            marks.handle("move_estimate", "Likelihood peak", crest, along="x"),
            marks.label("Likelihood", crest, "run", sides=(side,), gap=19),
            marks.label(f"Posterior peak [[{kind}]]", peak, kind, sides=("above",), spoiler=True),
            marks.label("Mean [[mean]]", mean, "second", sides=(side,), spoiler=True),
            marks.label(
                "Flat prior" if m.flat else "Prior",
                np.r_[away, m.prior(kind, away)],
                "muted",
                sides=("above",),
                gap=12,
            ),
        ],
        role=kind,
        lead=kind == "lasso",
    )


def response(m: Priors) -> Plot:
    half = half_width(m)
    frame = Frame.square(np.zeros(2), half, keep=[(m.estimate, m.estimate)])
    reach = 3 * max(half, abs(m.estimate))
    x = np.unique(np.r_[np.linspace(-reach, reach, 301), -m.lam / 2, m.lam / 2])
    lines = {name: np.column_stack([x, y]) for name, y in m.point_estimates(x).items()}
    spots = np.array([0.8 * half, min(m.lam / 3, half / 4), -0.6 * half])
    ridge, lasso, mean = (np.column_stack([spots, y]) for y in m.point_estimates(spots).values())
    return Plot(
        "response",
        "What the priors do to any ŵ",
        "Ridge, lasso and the Laplace posterior's mean against the least-squares weight. Lasso is "
        "0 within [[threshold]] of 0.",
        Axis("least-squares weight ŵ"),
        Axis("weight after the prior"),
        frame,
        [
            marks.rule(frame, "rule", x=0, y=0),
            marks.curve(np.column_stack([x, x]), "muted", 1, "dashed", name="No prior"),
            marks.rule(frame, "run", x=m.estimate),
            marks.curve(lines["mean"], "second", 2, "dotted", name="Laplace mean"),
            marks.curve(lines["ridge"], "ridge", name="Ridge"),
            marks.curve(lines["lasso"], "lasso", 2.5, name="Lasso"),
            marks.ring([m.estimate, m.values["mean"]], "second", name="Laplace mean at this ŵ"),
            *(
                marks.dots(
                    [m.estimate, m.values[kind]], kind, 9, name=f"{kind.capitalize()} at this ŵ"
                )
                for kind in TITLES
            ),
            marks.label("No prior", [0.8 * half] * 2, "muted", sides=("left",), gap=12),
            marks.label("Ridge", ridge[0], "ridge", sides=("below",), gap=14),
            marks.label("Lasso", lasso[1], "lasso", sides=("below",), gap=10),
            marks.label("Laplace mean", mean[2], "second", sides=("right",), gap=14),
        ],
        spoiler=True,
    )


def draw(m: Priors) -> Picture:
    plots = [densities(m, "ridge"), densities(m, "lasso"), response(m)]
    return Picture(plots, ("ridge response", "lasso response"), "3fr 2fr")


def laplace_zeros(before: Priors, after: Priors) -> str:
    peak, mean = (after.values[name] == 0 for name in ("lasso", "mean"))
    return ("Neither", "The peak", "The mean", "Both")[peak + 2 * mean]


def ridge_is_zero(before: Priors, after: Priors) -> str:
    return "No" if after.values["ridge"] else "Yes"


LESSON = Lesson(
    slug="priors",
    name="Penalties as priors",
    model=Priors,
    draw=draw,
    controls=("estimate", "lam"),
    more=("n", "noise"),
    presets={
        "Weak evidence": {"estimate": 0.5},
        "Strong evidence": {"estimate": 2},
        "No prior": {"lam": 0},
        "200 rows": {"n": 200, "lam": 0.1, "estimate": 0.2},
    },
    predictions=(
        Prediction("laplace", {"estimate": 2}, {"estimate": 0.6}, laplace_zeros),
        Prediction("gaussian", {}, {"lam": 10}, ridge_is_zero),
    ),
)
