"""Seeded random clicks, drags, typing and resizing. MATHVIZ_FUZZ_ACTIONS makes it longer."""

import os
import random

import pytest

from mathviz.app.catalog import LESSONS
from tests.browser.student import GARBAGE

ACTIONS = int(os.environ.get("MATHVIZ_FUZZ_ACTIONS", "25"))
TEXTS = ["0", "-0", "1", "-1", "0.5", "2", "7", "100", "1e-9", "1e6", "", "abc", "1,5", "<b>", "−3"]
KEYS = ["PageDown", "PageUp", "ArrowLeft", "ArrowUp", "ArrowRight", "Tab", "Home", "End", "Escape"]
# Where each visible, reachable element of a kind is. Links and downloads would leave the page.
PLACES = """([selector, pick]) => {
    const all = [...document.querySelectorAll(selector)]
        .filter(e => e.checkVisibility({visibilityProperty: true}) && !e.closest("[inert]"));
    const element = all[Math.floor(pick * all.length)];
    element?.scrollIntoView({block: "center"});
    return element?.getBoundingClientRect().toJSON();
}"""


def act(page, rng):
    def somewhere_on(selector):
        if box := page.evaluate(PLACES, [selector, rng.random()]):
            share = rng.uniform(0.2, 0.8), rng.uniform(0.3, 0.7)
            page.mouse.move(box["x"] + share[0] * box["width"], box["y"] + share[1] * box["height"])
        return box

    kind = rng.choices(["click", "drag", "type", "key", "resize"], [8, 5, 4, 2, 1])[0]
    if kind == "resize":
        page.set_viewport_size({"width": rng.randint(320, 1700), "height": rng.randint(400, 1000)})
    elif kind == "key":
        page.keyboard.press(rng.choice(KEYS))
    elif kind == "drag" and somewhere_on(".handle, .canvas, main [type=range]"):
        page.mouse.down()
        page.mouse.move(rng.randint(0, 1300), rng.randint(0, 700), steps=3)
        page.mouse.up()
    elif somewhere_on(
        "main [type=text]"
        if kind == "type"
        else "main :is(button, summary, [type=radio]), #theme, #present"
    ):
        page.mouse.down()
        page.mouse.up()
        if kind == "type":
            page.keyboard.press("Control+A")
            page.keyboard.type(rng.choice(TEXTS) + "\n")


@pytest.mark.parametrize("slug", LESSONS)
def test_a_careless_student_breaks_nothing(visit, slug):
    student, rng = visit(f"/{slug}"), random.Random(slug)
    page = student.page
    page.evaluate("document.getElementById('more').open = true")
    for number in range(1, ACTIONS + 1):
        act(page, rng)
        if number % 5 == 0:  # In between, actions pile up unanswered.
            student.rest()
            words = " ".join(page.locator(".stage, .prose:visible").all_inner_texts())
            assert not GARBAGE.findall(words), page.url
            assert "went wrong" not in page.inner_text("#notices"), page.url
