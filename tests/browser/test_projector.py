"""What the back of a hall can read on a small projector."""

import pytest

TABLES = """() => new Promise(resolve => setTimeout(() => resolve(  // Type is fitted after a pause.
    [...document.querySelectorAll(".sheet")].filter(sheet => sheet.checkVisibility()).map(sheet => [
        parseFloat(getComputedStyle(sheet.firstChild).fontSize),
        sheet.scrollWidth > sheet.clientWidth || sheet.scrollHeight > sheet.clientHeight,
    ])), 400))"""


@pytest.mark.parametrize(
    "link",
    ["gradient?", "optimizers?view=rules&", "regression-loss?", "dot-product?", "workbench?"],
)
def test_a_table_in_present_is_whole_and_in_large_type(visit, link):
    page = visit(f"/{link}present=1", viewport={"width": 1024, "height": 768}).page
    sizes, scrolls = zip(*page.evaluate(TABLES), strict=True)
    assert min(sizes) >= 17
    assert not any(scrolls)
