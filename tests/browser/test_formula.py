"""Typing a formula."""

from urllib.parse import quote

from playwright.sync_api import expect


def test_a_formula_is_typeset_and_a_mistake_loses_nothing(visit):
    student = visit("/slope?start=0.5&rate=0.1&step=1")
    page, box = student.page, student.page.get_by_role("textbox", name="Or type a loss in w")
    student.type("formula", "f(w) = w⁴ − 3w")
    expect(student.status).to_contain_text("w = 0.750")
    expect(page.locator("#idea msup:visible")).to_have_text(["w4", "w3"])
    expect(page.get_by_role("radio", name="Parabola")).not_to_be_checked()
    good, link = student.drawn(), student.link
    assert (link["formula"], link["frame"]) == ("f(w) = w⁴ − 3w", "-1,3")

    student.type("formula", "w^4 - (3w")
    expect(page.locator("#notices")).to_contain_text("“(” at character 7 is never closed")
    expect(box).to_have_value("w^4 - (3w")
    assert (student.drawn(), student.link) == (good, link)

    page.get_by_role("tab", name="Code").click()
    expect(page.locator("#panel-Code")).to_contain_text("return 4 * w ** 3 - 3")
    student.choose("Parabola")
    expect(box).to_have_value("")


def test_a_classic_is_chosen_and_its_start_dragged(visit):
    student = visit("/optimizers?view=rules")
    student.page.get_by_role("combobox", name="Examples").select_option(label="Himmelblau")
    student.rest()
    student.page.mouse.click(*student.pixel("map", 1, -1))
    student.rest()
    assert student.link["starts"].startswith("4:")
    student.choose("3D")
    student.page.get_by_role("tab", name="Math").click()
    expect(student.page.locator("#panel-Math mfrac", has_text="∂y")).to_be_visible()


def test_markup_in_a_link_stays_text(visit):
    page = visit("/regression-loss?formula=" + quote("<b>e</b>")).page
    expect(page.locator("#notices")).to_contain_text("formula=<b>e</b>: “<” at character 1")
    expect(page.locator("#notices b")).to_have_count(0)
