"""The site in Chromium. Starting Python is slow, so each test does a whole job."""

import re
import shutil
from collections import Counter

import numpy as np
import pytest
from playwright.sync_api import expect

from mathviz.app.catalog import LESSONS
from mathviz.models.loss_bowl import LossBowl
from tests.browser.student import Student

SLOW = 90_000  # ms, for Python to start on a busy machine
KEPT = """async build => {
    for (let turn = 0; turn < 600; turn++) {
        const names = await caches.keys();
        if (navigator.serviceWorker.controller && names.length == 1 && names[0].endsWith(build))
            return true;
        await new Promise(resolve => setTimeout(resolve, 100));
    }
}"""


def go_live(student):
    expect(student.page.locator(".stage")).to_have_attribute("data-state", "idle", timeout=SLOW)
    expect(student.page.locator("#loading")).to_be_hidden()


def button(student, name):
    return student.page.get_by_role("button", name=name, exact=True)


def setting(student, name):
    return student.page.locator(f"[data-control={name}] input[type=text]")


def download(student, name, path):
    student.press("Export")
    with student.page.expect_download() as event:
        button(student, name).first.click()
    event.value.save_as(path)
    student.page.keyboard.press("Escape")
    return path


def main_job(student, browser, folder):
    page, model = student.page, LossBowl(rate=0.4)
    student.type("rate", 0.4)
    expect(page.locator("#scrubber")).to_have_attribute("max", str(model.frames["step"][-1]))
    student.drag(student.pixel("bowl", model.w0, model.w1), student.pixel("bowl", -1, 1))
    link = student.link
    assert link["rate"] == "0.4"
    assert np.allclose([float(link["w0"]), float(link["w1"])], [-1, 1], atol=0.2)

    student.press("Share")
    assert page.locator("#link").input_value().startswith(f"{student.site}/loss-bowl/?")
    page.wait_for_function("document.getElementById('qr').naturalWidth > 0")
    page.keyboard.press("Escape")

    file = download(student, "Save as HTML", folder / "saved.html")
    assert file.stat().st_size < 2e6
    saved = Student(browser, file.as_uri(), offline=True)
    saved.open("")
    assert saved.drawn() == student.drawn()
    assert saved.faults == []
    saved.page.context.close()

    page.evaluate("window.stayed = true")
    page.locator("a[rel=next]").click()
    page.wait_for_url(f"**/{LESSONS.neighbors(LESSONS['loss-bowl'])[1].slug}/")
    go_live(student)
    page.go_back()
    expect(setting(student, "rate")).to_have_value("0.4")
    assert page.evaluate("window.stayed")


def test_the_main_job_online_and_offline_after_a_new_build(student, files, browser, tmp_path):
    page = student.page
    student.open("/")
    page.locator("[data-slug=loss-bowl] a").click()
    go_live(student)
    main_job(student, browser, tmp_path)
    old = re.search(r'"build": "(\w+)"', (files.folder / "service-worker.js").read_text())[1]
    assert page.evaluate(KEPT, old)
    assert {n for path, n in Counter(files.sent).items() if path.endswith(".bin")} == {1}

    new = shutil.copytree(files.folder, tmp_path / "new", copy_function=shutil.copyfile)
    (script,) = new.glob("static/*-home.js")
    script.rename(script.with_name("new-home.js"))
    for path in [new / "service-worker.js", *new.rglob("index.html")]:
        text = path.read_text("utf-8").replace(old, "second").replace(script.name, "new-home.js")
        path.write_text(text, "utf-8")
    files.folder = new
    page.goto(f"{files.url}/")
    assert page.locator("script[src$='new-home.js']").count() == 1
    assert page.evaluate(KEPT, "second")

    files.stop()
    page.context.new_cdp_session(page).send("Network.clearBrowserCache")
    # Without a shared worker, as in some browsers, Python has to start anew.
    page.add_init_script("delete window.SharedWorker")
    page.goto(f"{files.url}/loss-bowl?seed=7")
    assert '"build": "second"' in page.locator("#site").text_content()
    go_live(student)
    main_job(student, browser, tmp_path)


def test_what_works_before_python_and_what_waits_for_it(student, files):
    files.held, page = "*-packages.*", student.page
    page.goto(f"{files.url}/loss-bowl/?rate=0.123")
    expect(page.locator("#loading")).to_contain_text("Loading Python")
    expect(page.locator("h1")).to_be_visible()
    assert page.locator(".plot").count() == 0

    page.goto(f"{files.url}/")
    page.get_by_role("link", name="Week 3").click()
    expect(page.locator("#slide")).to_contain_text("We predict the price")
    expect(page.locator(".stage")).to_have_attribute("data-state", "offline")
    page.keyboard.press("PageDown")
    expect(page.locator("#caption")).to_contain_text("One step at a time")
    for _ in range(5):
        page.keyboard.press("PageDown")
    expect(page.locator("#caption")).to_contain_text("zigzags")
    expect(setting(student, "rate")).to_have_value("0.32")
    page.keyboard.press("PageUp")
    expect(student.status).to_contain_text("Step 4.")

    page.goto(f"{files.url}/loss-bowl/")
    button(student, "Step").click()
    expect(student.status).to_contain_text(f"Step {LossBowl().step + 1}.")
    button(student, "Predict").click()
    page.locator(".question:visible .options button").first.click()
    expect(page.locator(".explanation:visible")).to_be_visible()
    page.locator(".question:visible .leave").click()
    expect(student.status).to_contain_text(f"Step {LossBowl().step + 1}.")
    setting(student, "rate").fill("0.011")
    setting(student, "rate").press("Enter")
    button(student, "Too small").click()  # It replaces the change, which had to wait.
    rate = LESSONS["loss-bowl"].presets["Too small"]["rate"]
    expect(setting(student, "rate")).to_have_value(str(rate))
    page.get_by_role("radio", name="3D bowl").check()

    other = student.another_tab()
    other.page.goto(f"{files.url}/loss-bowl/?rate=0.123&w0=far")
    files.release.set()
    go_live(other)
    expect(setting(other, "rate")).to_have_value("0.123")
    expect(other.page.locator("#notices")).to_contain_text("Ignored w0=far")
    page.bring_to_front()
    go_live(student)
    assert (student.link["view"], student.link["rate"]) == ("3d", str(rate))


def test_a_lecturers_table_and_lesson(student, built, tmp_path):
    page = student.page
    page.goto(f"{student.site}/workbench/")
    go_live(student)
    student.press("Your data")
    expect(page.locator("#data")).to_contain_text("cannot read a file of your own")
    student.press("flats")
    button(student, "Use this table").click()
    expect(page.locator("#table-note")).to_contain_text("40 rows: price from 2 features")
    file = download(student, "CSV of Your table, cleaned", tmp_path / "table.csv")
    given = np.loadtxt(built.course / "data/flats.csv", delimiter=",", skiprows=1)
    assert np.array_equal(np.loadtxt(file, delimiter=",", skiprows=1), given)

    student.open("/workbench/?table=flats&reading=category:area")
    expect(page.locator("#need")).to_contain_text("needs mathviz on a server")
    student.open("/mean/")
    before = student.status.text_content()
    page.locator(".handle").first.press("Shift+ArrowRight")
    expect(student.status).not_to_have_text(before)


@pytest.mark.parametrize(
    ("missing", "cause"),
    [("*-packages.*", "404 for packages"), ("*-worker.js", "script")],
)
def test_without_python_the_page_says_why_and_keeps_the_player(student, files, missing, cause):
    files.missing = missing
    student.page.goto(f"{files.url}/loss-bowl/")
    expect(student.page.locator("#loading")).to_contain_text(cause)
    expect(button(student, "Try again")).to_be_visible()
    button(student, "Step").click()
    expect(student.status).to_contain_text(f"Step {LossBowl().step + 1}.")
    student.faults[:] = [fault for fault in student.faults if not re.search("404|worker", fault)]
