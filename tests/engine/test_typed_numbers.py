import pytest

from mathviz.models.shared.base import Model
from mathviz.models.shared.settings import Count, Quantity


class Typed(Model):
    share = Quantity(0.5, (0, 1), label="Share")
    size = Quantity(1, (-1e7, 1e7), label="Size")
    rows = Count(5, (2, 10**5), label="Rows")


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("share", "0,3", 0.3),
        ("share", "0,125", 0.125),
        ("share", "1,000", 1),
        ("share", "7%", 0.07),
        ("share", "0,1 %", 0.001),
        ("size", "−2,5", -2.5),
        ("size", "1,234.5", 1234.5),
        ("size", "1,000,000", 1e6),
        ("size", "1e-3", 0.001),
        ("rows", "10,000", 10_000),
        ("rows", "1,000", 1000),
    ],
)
def test_a_number_is_read_as_people_type_it(name, text, value):
    model = Typed()
    assert (model.read({name: text}), model.state[name]) == ([], value)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("size", "1,500", "could be 1.5 or 1500"),
        ("size", "1,2,3", "must be a number"),
        ("share", "150%", "must be a number from 0 to 1"),
        ("share", "%", "must be a number"),
        ("rows", "2,5", "must be a whole number"),
    ],
)
def test_what_is_in_doubt_changes_nothing(name, text, cause):
    model = Typed()
    (notice,) = model.read({name: text})
    assert cause in notice
    assert model.state == Typed().state
