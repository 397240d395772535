"""What browsers ask of the page: their limits, their Back button, their age, and frames."""

import pytest
from playwright.sync_api import expect

from tests.browser.student import LINK, Student
from tests.serving import chromium_on_path


def test_the_clicker_works_after_typing_a_value(visit):
    student = visit(LINK)
    student.type("rate", 0.05)
    student.page.keyboard.press("PageDown")
    expect(student.status).to_contain_text("Step 1.")


def test_scrubbing_stays_under_safaris_limit_on_writing_the_address(visit):
    student = visit("/loss-bowl?rate=0.001&step=0")
    writes = student.page.evaluate(
        """async () => {
            const times = [], write = history.replaceState.bind(history);
            history.replaceState = (...words) => (times.push(performance.now()), write(...words));
            for (let move = 1; move <= 150; move++) {
                scrubber.value = move % 20;
                scrubber.dispatchEvent(new Event("input", {bubbles: true}));
                await new Promise((done) => requestAnimationFrame(() => setTimeout(done, 10)));
            }
            return times;
        }"""
    )
    assert 0 < max(sum(0 <= end - time < 30_000 for time in writes) for end in writes) < 100
    student.page.wait_for_url("**step=10*")


def test_coming_back_to_a_kept_page_shows_no_notice(browser, site):
    with browser.browser_type.launch(
        executable_path=chromium_on_path(), ignore_default_args=["--disable-back-forward-cache"]
    ) as keeping:
        student = Student(keeping, site)
        student.open(LINK)
        student.page.evaluate(
            """window.told = "";
            new MutationObserver(() => { told += notices.textContent; })
                .observe(notices, {childList: true});
            addEventListener("pageshow", () => { window.kept = true; });"""
        )
        student.page.click(".brand")
        expect(student.page).to_have_url(f"{site}/")
        student.page.wait_for_timeout(1000)
        student.page.evaluate("history.back()")
        student.page.wait_for_function("window.kept && document.querySelector('[data-state=idle]')")
        assert student.page.evaluate("told") == ""


def test_only_a_browser_that_is_too_old_is_told_so(visit):
    student = visit(LINK)
    student.page.click("a[rel=next]")
    expect(student.page).not_to_have_url(student.site + LINK)
    assert "browser" not in student.page.inner_text("main")[:200]
    student.page.add_init_script("delete HTMLScriptElement.supports")
    student.open(LINK)
    expect(student.page.get_by_text("This browser is too old")).to_be_visible()


@pytest.mark.parametrize("slug", ["loss-bowl", "l1-l2", "workbench"])
def test_the_shared_frame_is_tall_enough_at_any_width(visit, slug):
    student = visit(f"/{slug}")
    page = student.page
    page.click("#open-share")
    expect(page.locator("#share")).to_be_visible()
    snippet = page.input_value("#snippet")
    student.open("/guide")
    page.evaluate("html => { document.body.innerHTML = html; }", snippet)
    expect(page.frame_locator("iframe").locator(".stage")).to_have_attribute("data-state", "idle")
    for width in (360, 700, 900, 1100, 1600):
        page.set_viewport_size({"width": width, "height": 700})
        page.frames[1].wait_for_function(f"innerWidth === {width}")
        spare = page.frames[1].evaluate(
            "innerHeight - document.querySelector('main').getBoundingClientRect().bottom"
        )
        assert 0 <= spare < 500, width


def test_share_warns_that_an_http_frame_is_blocked_in_an_https_page(browser, site):
    flags = ["--host-resolver-rules=MAP hall.test 127.0.0.1", "--no-proxy-server"]
    with browser.browser_type.launch(executable_path=chromium_on_path(), args=flags) as named:
        student = Student(named, site.replace("127.0.0.1", "hall.test"))
        student.open(LINK)
        student.page.click("#open-share")
        expect(student.page.get_by_text("browsers will block the iframe")).to_be_visible()
