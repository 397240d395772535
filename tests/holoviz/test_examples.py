import re
import secrets

from playwright.sync_api import expect

from mathviz.models.loss_bowl import LossBowl
from tests.holoviz.framed import Notebook
from tests.holoviz.hosts import running_dashboard, running_jupyter

CURVE = """() => [...Bokeh.documents[0].all_models]
    .filter(model => model.data?.loss?.length > 9).map(model => model.data.loss[0])"""


def test_the_dashboard(student):
    with running_dashboard() as url:
        user, received = student(url), []
        user.page.on("websocket", lambda socket: socket.on("framereceived", received.append))
        user.open("/dashboard")
        user.rest(1)
        assert user.page.evaluate(CURVE) == [LossBowl().run.loss[0]]

        user.drop_start()
        user.page.wait_for_function(f"({CURVE})()[0] != {LossBowl().run.loss[0]}")
        assert sum(len(message) > 300_000 for message in received) == 1  # the scripts and fonts
        user.page.goto("about:blank")


def test_the_notebook_works_both_ways_in_jupyterlab(student):
    token = secrets.token_hex()
    with running_jupyter(token) as url:
        user = student(url, Notebook, token=token)
        page, run = user.page, user.run
        user.faults.clear()  # those of JupyterLab's start
        run(0)
        user.rest()
        user.drop_start()
        user.lesson.locator("#step").click()
        user.lesson.locator("#step").click()
        expect(user.status).to_contain_text("Step 2.")

        page.wait_for_timeout(1000)  # for the player's report
        expect(said := run(1)).to_contain_text("the step is 2.")
        w0, w1 = map(float, re.search(r"\((.+), (.+)\)", said.inner_text()).groups())
        assert (w0, w1) != (LossBowl().w0, LossBowl().w1)

        run(2)
        loss = LossBowl(w0=w0, w1=w1, rate=0.1, scaling="centered").run.loss[2]
        expect(user.status).to_contain_text(f"Step 2. Loss {loss:#.3g}")
        expect(page.get_by_role("combobox", name="Feature x")).to_have_value("Centered")

        expect(run(3).locator(".bk-Figure")).to_have_count(2, timeout=90_000)
        run(4)
        expect(page.locator("iframe[title='mathviz lesson']")).to_have_count(2, timeout=90_000)
        expect(user.view(1).locator("#table-note")).to_contain_text("442 rows: target from bmi")
        page.goto("about:blank")
