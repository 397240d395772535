"""`mathviz fit` gives certified values, or names the state in which there are none."""

import json
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest
from click.testing import CliRunner

from mathviz.app.cli.fit import fit
from tests.workbooks import workbook


def run(content, *arguments):
    return CliRunner().invoke(fit, ["-", *arguments], input=content, catch_exceptions=False)


def fitted(content, *arguments):
    result = run(content, *arguments, "--json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def fit_columns(*features, **columns):
    rows = zip(*(np.asarray(column).tolist() for column in columns.values()), strict=True)
    text = "\n".join([",".join(columns), *(",".join(map(repr, row)) for row in rows)])
    result = fitted(text, "--target", "y", *(["--features", *features] if features else []))
    return result, {finding["state"] for finding in result["diagnosis"]}


def nist_as_csv(path, features):
    rows = [line.split() for line in path.read_text().splitlines()[60:] if line.strip()]
    powers = range(1, len(features) + 1)
    lines = [[y, *(repr(float(Fraction(x) ** k)) for k in powers)] for y, x in rows]
    return "\n".join(",".join(line) for line in [["y", *features], *lines])


def test_every_reference_table_gives_its_values(reference):
    cases = json.loads((reference / "expected.json").read_text())
    assert cases
    for case in cases:
        path, features = reference / case["file"], case["features"]
        content = nist_as_csv(path, features) if path.suffix == ".dat" else path.read_bytes()
        columns = [name.partition("=")[0] for name in features]
        result = fitted(content, "--features", *columns, "--target", case["target"])
        # Rounding Filip's powers to floating point alone costs half the digits.
        digits = {"Filip": 7.5, "Wampler1": 13, "Wampler5": 13}.get(path.stem, 10)
        assert list(result["coefficients"]) == features
        result["coefficients"] = list(result["coefficients"].values())
        for key in {"rows_used", "intercept", "coefficients", "mse", "r_squared"} & set(case):
            assert result[key] == pytest.approx(case[key], rel=10.0**-digits, abs=0), (path, key)


@pytest.mark.parametrize(
    ("name", "target", "left_out"),
    [("Advertising", "Sales", ["column 1"]), ("Auto", "mpg", ["name"]), ("penguins", "year", [])],
)
def test_it_says_which_columns_it_left_out(reference, name, target, left_out):
    content = (reference / "tables" / f"{name}.csv").read_bytes()
    assert list(fitted(content, "--target", target)["left_out"]) == left_out


@pytest.mark.parametrize("rows", [50, 6000])
@pytest.mark.parametrize("offset", [2000, 1_700_000_000, 1_700_000_000_000_000])
def test_a_huge_offset_with_a_tiny_spread(offset, rows):
    tick, other = np.random.default_rng(0).integers(0, 9, (2, rows))
    result, states = fit_columns(time=offset + tick, other=other, y=3 * tick - 2 * other + 5)
    assert result["coefficients"] == pytest.approx({"time": 3, "other": -2}, rel=1e-12)
    assert result["intercept"] == pytest.approx(5 - 3 * offset, rel=1e-12)
    assert (result["mse"], result["r_squared"], states) == (0, 1, {"unscaled"})


def test_columns_a_million_times_apart():
    a, b, c, noise = np.random.default_rng(1).normal(size=(4, 80))
    y = a + 2 * b + 3 * c + noise
    expected = np.linalg.lstsq(np.column_stack([a, b, c, np.ones(80)]), y)[0][:3] / [1e-6, 1, 1e6]
    result, states = fit_columns(a=a * 1e-6, b=b, c=c * 1e6, y=y)
    assert list(result["coefficients"].values()) == pytest.approx(expected, rel=1e-11, abs=0)
    assert states == {"unscaled"}


def test_more_features_than_rows():
    table = np.random.default_rng(2).normal(size=(9, 5))
    result, states = fit_columns(**dict(zip("abcdefghy", table, strict=True)))
    predicted = result["intercept"] + list(result["coefficients"].values()) @ table[:-1]
    assert predicted == pytest.approx(table[-1])
    assert states == {"few_rows", "overfit"}


def test_a_sum_that_is_exact_only_in_decimals_is_a_tie():
    a, b, noise = np.random.default_rng(3).normal(size=(3, 40)).round(2)
    result, states = fit_columns(a=a + 1e6, b=b, total=(a + b + 1e6).round(2), y=a + noise)
    assert "tied" in states
    assert max(map(abs, result["coefficients"].values())) < 2


def test_other_named_states():
    a, b, noise = np.random.default_rng(4).normal(size=(3, 60))
    assert fit_columns(a=a, b=b, y=a + noise)[1] == set()
    result, states = fit_columns(a=a, b=b, twin=a + 0.01 * noise, y=noise + b)
    assert states == {"near_copies"}
    assert {"“a”", "“twin”"} <= set(result["diagnosis"][0]["message"].replace(",", "").split())
    result, states = fit_columns("a", "one", a=a, one=np.full(60, 0.1), y=a)
    assert (result["coefficients"]["one"], states) == (0, {"constant_feature"})
    result, states = fit_columns(a=a, y=np.full(60, 0.1))
    assert (result["r_squared"], result["intercept"], states) == (None, 0.1, {"constant_target"})


def test_a_target_of_two_values_is_explained():
    x = np.arange(20.0) ** 2
    passed = x > 90
    result, states = fit_columns(x=x, y=1 * passed)
    chances = np.polyval(np.polyfit(x, passed, 1), x)
    outside = np.sum((chances < 0) | (chances > 1))
    assert "binary_target" in states
    assert f"outside for {outside} of 20 rows" in result["diagnosis"][0]["message"]
    assert "binary_target" not in fit_columns(x=x, y=x % 7)[1]


def test_a_gap_that_no_penalty_closes_is_not_called_overfitting():
    x = np.r_[np.arange(9.0), 14]
    result, states = fit_columns(x=x, y=np.r_[x[:-1], 18])
    assert result["cross_validated_mse"] > 2 * result["mse"]
    assert "overfit" not in states


def test_it_starts_without_scipy_or_scikit_learn(tmp_path):
    (path := tmp_path / "small.csv").write_text("x,y\n1,2\n3,5\n4,9\n")
    script = (
        "import sys; from mathviz.app.cli.main import main; main(standalone_mode=False);"
        "sys.exit(str({'scipy', 'sklearn', 'bokeh'} & set(sys.modules)))"
    )
    command = [sys.executable, "-c", script, "fit", path, "--target", "y"]
    assert subprocess.run(command, capture_output=True, text=True).stderr == "set()\n"


def test_the_text_names_the_features_and_the_dropped_rows(tmp_path):
    path = tmp_path / "any.name"
    rows = [["x", "same", "y"], [1, 7, 3], [2, 7, 5], ["?", 7, 6], [4, 7, 9]]
    path.write_bytes(workbook({"Cover": [["Hello"]], "Data": rows}))
    output = CliRunner().invoke(fit, [str(path), "--target", "y", "--sheet", "Data"]).stdout
    for words in ("Features: x", "Left out same: Constant.", "Dropped 1 of 4", "(intercept) 1 x 2"):
        assert words in " ".join(output.split())


def test_a_refusal_goes_to_standard_error():
    result = run("x,y\n1,2\n3,5\n", "--target", "z", "--json")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "no column “z”" in result.stderr


def test_an_ambiguous_table_offers_the_options_that_settle_it():
    content = "the day\tprice\n01/02/2024\t1,250\n01/03/2024\t1,252\n01/05/2024\t1,256\n"
    options = ["--target", "price"]
    assert "--decimal-point price for 1250" in run(content, *options).stderr
    options += ["--decimal-point", "price"]
    assert "--month-first 'the day' for 2024-01-02" in run(content, *options).stderr
    result = fitted(content, *options, "--month-first", "the day")
    assert result["coefficients"] == pytest.approx({"the day": 2})
    assert result["columns"]["the day"]["order"] == "month-first"
    assert fitted(content, "--target", "price", "--reading", result["reading"]) == result


def test_gaps_and_rows_can_be_chosen_and_are_reported():
    content = "x,y\n1,-999\n2,0\n3,-5\n4,7\n5,9\n6,8\n7,11\nTotal,-969\n"
    result = fitted(content, "--target", "y")
    assert (result["rows_used"], result["skipped_rows"]) == (6, [9])
    assert result["columns"]["y"]["gaps"] == ["-999"]
    options = "--gap y 0 --gap y -5 --keep-row 9 --skip-row 8 --target y"
    result = fitted(content, *options.split())
    assert (result["rows_used"], result["skipped_rows"], result["kept_rows"]) == (4, [8], [9])
    assert result["reading"] == "gaps:y:0:-5,keep:9,skip:8"


@pytest.mark.skipif(sys.platform != "linux", reason="The peak is read from /proc.")
@pytest.mark.parametrize(
    ("rows", "row", "said"),
    [(3_500_000, "1,2", "limit is 500,000"), (499_000, f"1,2{',' * 22}3", "499,001 rows")],
    ids=["long", "sparse"],
)
def test_the_largest_tables_take_under_600_megabytes(rows, row, said):
    script = (
        "import atexit; from mathviz.app.cli.main import main;"
        "atexit.register(lambda: print(open('/proc/self/status').read())); main()"
    )
    header = ",".join(f"c{j}" for j in range(row.count(",") + 1))
    content = "\n".join([header, row.replace("1", "4").replace("2", "7"), *[row] * rows])
    command = [sys.executable, "-c", script, "fit", "-", "--target", "c1"]
    ran = subprocess.run(command, input=content, capture_output=True, text=True)
    assert said in ran.stdout + ran.stderr
    assert int(ran.stdout.partition("VmHWM:")[2].split()[0]) * 1024 < 600e6
