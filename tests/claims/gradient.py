"""The gradient lesson's claims, against descent written out by hand and `lstsq`."""

import numpy as np
import pytest

from mathviz.models.gradient import Gradient

from .registry import Claims, shown


def special_states(rng):
    """Starts at the best fit, and rates around the limit."""
    for share in (0.5, 1, 1.01, 9):
        for solved in (False, True):
            model = Gradient(seed=int(rng.integers(1000)))
            model.rate = share * limit(model)
            if solved:
                model.solve()
            yield model


claims = Claims(
    links=["data=customers&moved=1:2:0,3:4:0", "rate=10&step=30", "rate=0"],
    states=special_states,
    random=120,
    solutions={"high": [("pick", 3)], "balance": [("rate", 0.2), ("step", 30)]},
)


def limit(m):
    X, y = m.table
    return len(y) / np.linalg.norm(X, 2) ** 2


def errors(m, row):
    X, y = m.table
    return y - X @ m.path[row]


def pulls(m, row):
    X, y = m.table
    return 2 / len(y) * errors(m, row)[:, None] * X


def best(m):
    return np.linalg.lstsq(*m.table)[0]


def excess(m, weights):
    return np.mean((m.table[0] @ (weights - best(m))) ** 2)


def has_converged(m, row):
    return excess(m, m.path[row]) <= 1e-4 * excess(m, m.path[0])


def read(text):
    mantissa, _, power = text.replace("−", "-").partition("×10")
    return float(
        mantissa + "e" + (power.translate(str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")) or "0")
    )


def assert_gives(worked_out, result):
    """To within half a unit of the result's third digit."""
    unit = 10 ** (np.floor(np.log10(abs(result) or 1e-9)) - 2)
    assert worked_out == pytest.approx(shown(result), abs=max(0.501 * unit, 1e-10))


@claims.always
def the_table_and_the_printed_arithmetic_add_up(m):
    n = m.values["n"]
    assert 0.99 * limit(m) <= shown(m.values["limit"]) <= limit(m) * (1 + 1e-12)
    for row in {0, m.final_step, len(m.path) - 1}:
        page, terms = m.readings(row), -pulls(m, row)
        room = 1e-7 * (np.abs(terms).sum() + np.abs(m.table[1]).max())
        assert page["gradient"] == pytest.approx(terms.sum(axis=0), abs=room)
        assert page["check"] == pytest.approx(page["gradient"], abs=1e4 * room)
        product = read(page["factor"]) * shown(page["chosen_x1"])
        assert_gives(product, page["product1"])
        assert_gives(-2 / n * read(page["sum1"]), page["gradient1"])


@claims.phrase("too_low", "too_high", "exact")
def the_pull_moves_the_prediction_toward_the_target(m, row):
    sign = {"too_low": 1, "too_high": -1, "exact": 0}[m.frames["side"][row]]
    assert errors(m, row)[m.selected] == pytest.approx(sign * m.frames["gap"][row], 1e-9, 1e-8)
    assert np.sign(m.table[0][m.selected] @ m.pulls[row, m.selected]) == sign


@claims.phrase("pulling", "converged", "unfinished")
def the_share_left_over(m, row):
    each = pulls(m, row)
    share = np.linalg.norm(each.sum(axis=0)) / np.linalg.norm(each, axis=1).sum()
    assert m.frames["uncanceled"][row] == pytest.approx(100 * share, abs=1e-3)


@claims.phrase("converged")
def converged(m, row):
    assert has_converged(m, row)
    assert excess(m, m.path[row]) <= 0.01 * m.table[1].var()


@claims.phrase("unfinished")
def unfinished(m, row):
    assert not has_converged(m, row) or excess(m, m.path[row]) > 1e-3 * m.table[1].var()


@claims.phrase("balanced", "aims_nowhere")
def at_the_best_fit(m, row):
    assert m.path[row] == pytest.approx(best(m), abs=1e-4)


@claims.phrase("perfect")
def no_row_is_missed(m, row):
    assert errors(m, row) == pytest.approx(0, abs=1e-8)


def far_ahead(m, steps):
    X, y = m.table
    step = np.eye(X.shape[1]) - m.rate * 2 / len(y) * X.T @ X
    return np.linalg.matrix_power(step, steps)


@claims.phrase("diverges")
def the_steps_overshoot(m, row):
    assert np.linalg.eigvalsh(far_ahead(m, 1))[0] < -1


@claims.phrase("bounces")
def the_swing_neither_grows_nor_dies(m, row):
    assert np.linalg.eigvalsh(far_ahead(m, 10_001))[0] == pytest.approx(-1)


@claims.phrase("frozen")
def nothing_moves(m, row):
    assert (m.path == m.path[0]).all()


@claims.phrase("aims_off")
def the_angle_to_the_best_fit(m, row):
    down, there = pulls(m, row).sum(axis=0), best(m) - m.path[row]
    cosine = down @ there / np.linalg.norm(down) / np.linalg.norm(there)
    assert m.frames["angle"][row] == pytest.approx(np.degrees(np.arccos(min(cosine, 1))), abs=0.05)


@claims.phrase("with_ones", "without_ones")
def a_column_of_ones(m, row):
    assert (m.table[0][:, 0] == 1).all() == (m.values["ones"] == "with_ones")


@claims.plotted
def plotted(m):
    row, (X, y) = min(m.step, len(m.path) - 1), m.table
    arrows, rows = pulls(m, row)[:, [int(j) - 4 for j in m.plane]], np.arange(1, len(y) + 1)

    def spans(expected):
        def check(across, up):
            ends = np.column_stack([across, up])
            assert ends[1::2] - ends[::2] == pytest.approx(expected, rel=1e-6, abs=1e-6)

        return check

    return {
        "pulls": {
            "Total pull": spans(arrows.sum(axis=0, keepdims=True)),
            "Pulls of the rows": spans(arrows),
            "Selected row": spans(arrows[[m.selected]]),
        },
        "residuals": {"Target": (rows, y), "Prediction": (rows, X @ m.path[row])},
    }


@claims.tried
def the_check_catches_a_missing_factor(before, after):
    assert after["gradient"] == pytest.approx(after["check"] / 2, rel=0.01)
