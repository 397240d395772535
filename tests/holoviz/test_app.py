from urllib.error import HTTPError
from urllib.request import urlopen

import pytest
from playwright.sync_api import expect

from mathviz.app.catalog import LESSONS
from mathviz.models.loss_bowl import LossBowl
from tests.browser.student import GARBAGE
from tests.serving import running_server


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    data = tmp_path_factory.mktemp("data")
    (data / "tiny.csv").write_text("dose,effect\n1,2\n2,5\n3,5\n4,9\n")
    with running_server("--data", str(data), host="panel") as server:
        yield server.url
        assert [line for line in server.log().splitlines() if "/no-such-lesson" not in line] == []


def test_every_lesson_opens(student, app):
    user = student(app)
    user.page.goto(app)
    for slug in LESSONS:
        expect(user.page.locator(f"a[href='/{slug}']").first).to_be_attached()
    for slug, lesson in LESSONS.items():
        user.open(f"/{slug}")
        expect(user.lesson.locator(".plot")).to_have_count(len(lesson.draw(lesson.model()).plots))
        expect(user.lesson.get_by_role("tab")).to_have_count(3)
        expect(user.page.get_by_role("button", name=next(iter(lesson.presets)))).to_be_visible()
        assert not GARBAGE.search(user.page.locator("aside").aria_snapshot()), slug


def test_the_main_job(student, app):
    user, other = student(app), student(app)
    user.open("/loss-bowl?rate=0.2")
    user.drop_start()
    user.lesson.get_by_role("button", name="Step", exact=True).click()
    start = {name: float(user.link[name]) for name in ("w0", "w1", "rate")}
    assert start["w0"] != LossBowl().w0
    expect(user.status).to_contain_text(f"Step 1. Loss {LossBowl(**start).run.loss[1]:#.3g}")

    user.page.get_by_role("combobox", name="Feature x").select_option(label="Centered")
    centered = f"Step 1. Loss {LossBowl(**start, scaling='centered').run.loss[1]:#.3g}"
    expect(user.status).to_contain_text(centered)
    assert user.link["scaling"] == "centered"
    assert user.page.evaluate("history.length") == 2

    user.page.reload()
    expect(user.status).to_contain_text(centered, timeout=40_000)
    other.open("/loss-bowl")
    expect(other.page.get_by_role("combobox", name="Feature x")).to_have_value("As given")

    user.page.get_by_role("button", name="Diverges").click()
    expect(user.status).to_contain_text("Step 12.")


def test_a_link_means_what_it_does_elsewhere(student, app):
    user = student(app)
    user.open("/loss-bowl?table=tiny&rate=<b>fast</b>&hide=view,presets")
    expect(user.lesson.locator("#notices")).to_contain_text("Ignored rate=<b>fast</b>")
    expect(user.lesson.locator("#table-note")).to_contain_text("4 rows: effect from dose")
    expect(user.page.get_by_role("combobox")).to_have_count(1)
    expect(user.page.get_by_role("button", name="Diverges")).to_have_count(0)

    user.open("/loss-bowl?table=tiny&step=3")
    user.page.get_by_role("button", name="Restore defaults").click()
    expect(user.status).not_to_contain_text("Step 3.")
    assert user.link["table"] == "tiny"
    user.page.get_by_role("button", name="Diverges").click()
    expect(user.lesson.locator("#table-note")).to_be_hidden()


def test_a_wrong_address_gets_our_own_page(app):
    with pytest.raises(HTTPError) as caught:
        urlopen(f"{app}/no-such-lesson")
    with caught.value as reply:
        assert (reply.code, b"There is no such page" in reply.read()) == (404, True)
