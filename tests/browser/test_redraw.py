"""The picture depends on the state alone, and never on what the page showed before."""

import numpy as np
import pytest

from mathviz.app.catalog import LESSONS

# For each plot: its pixels, its caption or cells, and the places of its handles.
PICTURE = """async () => {
    for (const _ of [1, 2]) await new Promise(requestAnimationFrame);  // Sizes settle in a frame.
    const pixels = async ({canvas}) => {
        const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
        copy.drawImage(canvas, 0, 0);
        const {data} = copy.getImageData(0, 0, canvas.width, canvas.height);
        return `${canvas.width}×${canvas.height} `
            + new Uint32Array(await crypto.subtle.digest("SHA-1", data))[0];
    };
    const found = {figures: Bokeh.index.roots.length};
    for (const plot of document.querySelectorAll("[data-plot]")) {
        const name = plot.dataset.plot;
        found[`${name} text`] = plot.textContent;
        found[`${name} handles`] = [...plot.querySelectorAll(".handle:not([hidden])")]
            .map(handle => `${handle.ariaLabel} ${handle.style.translate}`);
        const view = Bokeh.index.roots.find(view => plot.contains(view.el));
        if (!view) continue;
        found[`${name} pixels`] = await pixels(view.canvas_view.primary);
        found[`${name} overlay`] = await pixels(view.canvas_view.overlays);
        const {model, frame: {bbox}} = view;
        const bottom = model.height - model.min_border_bottom;
        if (bbox.left != model.min_border_left || bbox.bottom != bottom)
            throw new Error(`The axes of ${name} need more than their margins.`);
    }
    return found;
}"""


def change_at_random(student, rng):
    """Drag a handle or a slider, or press Step."""
    page = student.page
    for _ in range(5):
        kind = rng.choice([".handle", "input[type=range]", "#step"], p=[0.45, 0.45, 0.1])
        if targets := page.locator(f"{kind}:visible").all():
            target = targets[rng.integers(len(targets))]
            target.scroll_into_view_if_needed()
            box = target.bounding_box()
            start = np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])
            end = start + (kind != "#step") * rng.integers(-120, 120, 2)
            student.drag(start.tolist(), np.maximum(end, 1).tolist())


@pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)
def test_after_any_change_the_plots_equal_those_of_the_address_opened_afresh(visit, lesson):
    student = visit(f"/{lesson.slug}")
    page = student.page
    fresh = student.another_tab()
    rng = np.random.default_rng(0)

    def compare(change):
        student.rest()
        assert student.link  # Waits for the address.
        fresh.open(page.evaluate("location.pathname + location.search"))
        assert page.evaluate(PICTURE) == fresh.page.evaluate(PICTURE), f"{change}: {page.url}"

    for name in lesson.presets:
        page.get_by_role("button", name=name, exact=True).dispatch_event("click")
        compare(name)
    page.locator("#restore").dispatch_event("click")
    student.rest()
    # Last to first, so that the other choices are made in the view that shows at first.
    for choice in reversed(page.locator("[data-control] input[type=radio]").all()):
        if not choice.is_checked():
            choice.dispatch_event("click")
            compare(choice.get_attribute("value"))

    page.locator("#theme").click()
    compare("theme")
    page.locator("#more summary").click()
    change_at_random(student, rng)
    for button in page.locator("[data-gesture=clear_tally]").all():  # A tally is in no link.
        button.click()
    compare("random changes")
    page.locator("#present").click()
    compare("Present")
    page.keyboard.press("Escape")
    compare("leaving Present")
