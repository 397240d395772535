"""Tasks, progress, the key idea and the home page's search."""

import re

import pytest
from playwright.sync_api import expect

from mathviz.app.catalog import LESSONS

BOWL = LESSONS["loss-bowl"]
# The least that students must be able to search for.
TERMS = {
    "linear-regression": "linear regression, residual, mean squared error, R²",
    "bayes": "prior, likelihood, posterior, law of total probability, sensitivity, specificity",
    "least-squares": "ordinary least squares, normal equations, design matrix",
    "valley": "feature scaling, condition number",
    "gradient": "partial derivative, chain rule",
    "optimizers": "stochastic gradient descent, mini-batch, epoch",
    "classification-loss": "cross-entropy, hinge loss, margin, support vector machine",
    "logistic-regression": "sigmoid, logit, confusion matrix, ROC, AUC, calibration",
    "overfitting": "bias-variance trade-off, generalization, regularization",
}


def test_tasks_lead_through_a_lesson_and_the_home_page_remembers(visit):
    student = visit("/")
    page = student.page
    card, start = page.locator("#predict"), page.locator("#start")
    expect(start).to_have_text("Start the course")

    student.open("/loss-bowl?step=40")  # A link that arrives at the goal has not earned it.
    expect(card).to_contain_text("Task 1 of 4")
    expect(card.get_by_role("button", name="Task 1", exact=True)).to_be_visible()
    student.press("Set up")
    student.press("Hint")
    expect(card.get_by_text(BOWL.text.goals["arrive"].hint)).to_be_visible()
    student.press("Step")
    expect(card).to_contain_text(f"Now: loss {BOWL.model().run.loss[6]:.3g}")
    student.press("Play")
    expect(card.get_by_text(BOWL.text.goals["arrive"].learned)).to_be_visible()

    student.press("Next task")
    student.press("Predict")
    student.press("Fewer")
    student.press("Close")
    student.press("Next task")
    assert (student.link["scaling"], student.link["rate"]) == ("centered", "0.05")
    page.reload()
    student.rest()
    expect(card).to_contain_text("Task 3 of 4")

    page.get_by_role("link", name="mathviz").click()
    expect(page.locator("[data-slug=loss-bowl]")).to_contain_text("2 of 4 tasks")
    expect(start).to_have_text(f"Continue: {BOWL.name}")
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Clear my progress").click()
    expect(start).to_have_text("Start the course")
    expect(page.locator("[data-slug=loss-bowl] .progress")).to_be_hidden()


def test_progress_of_version_1_opens(visit):
    student = visit("/guide")
    stored = '{"version":1,"done":{"loss-bowl":["arrive","center"]},"last":"loss-bowl"}'
    student.page.evaluate("text => { localStorage['mathviz.progress'] = text; }", stored)
    student.open("/loss-bowl")
    expect(student.page.locator("#predict")).to_contain_text("Task 3 of 4")


def test_the_home_page_finds_a_lesson_by_each_of_its_terms(visit):
    page = visit("/").page
    for slug, terms in TERMS.items():
        for term in terms.split(", "):
            page.get_by_role("searchbox").fill(term)
            expect(page.locator(f"[data-slug={slug}]")).to_be_visible()
            assert page.locator("[data-slug]:visible").count() < 7, term
    page.get_by_role("searchbox").fill("transformer")
    expect(page.locator("#found")).to_have_text("No lesson")


@pytest.mark.parametrize("slug", LESSONS)
def test_the_task_and_the_formula_are_in_view_beside_the_plots(visit, slug):
    page = visit(f"/{slug}").page
    formula = page.locator("#idea div.math:visible").last
    for part in (page.locator("#predict"), page.locator("#status"), formula):
        expect(part).to_be_in_viewport(ratio=0.97, timeout=1000)
    assert formula.evaluate("e => e.scrollWidth <= e.clientWidth")


def test_in_present_one_key_shows_the_formula(visit):
    student = visit("/loss-bowl?present=1&step=0")
    idea = student.page.locator("#idea")
    expect(idea).to_be_hidden()
    for key in ("f", "PageDown"):
        student.page.keyboard.press(key)
    expect(idea).to_be_in_viewport(ratio=0.99)
    expect(idea).to_contain_text(re.compile(f"{abs(BOWL.model().run.path[1, 1]):.3g}"))
