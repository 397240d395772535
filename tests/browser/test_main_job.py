"""Drop a start, drag it, step, play, center, reload."""

import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from mathviz.models.loss_bowl import LossBowl
from tests.browser.student import PHONE


def start_of(student):
    return float(student.link["w0"]), float(student.link["w1"])


def test_the_main_job(visit):
    student = visit("/")
    student.page.get_by_role("link", name="Start with the loss bowl").click()
    student.rest()

    student.page.mouse.click(*student.pixel("bowl", 3, 3))
    student.rest()
    expect(student.status).to_contain_text("Step 0.")
    assert start_of(student) == pytest.approx((3, 3), abs=0.03)

    for _ in range(3):
        student.press("Step")
    before = student.drawn()
    student.drag(student.pixel("bowl", 3, 3), student.pixel("bowl", -1, -1), release=False)
    assert student.drawn() != before
    student.page.mouse.up()
    assert start_of(student) == pytest.approx((-1, -1), abs=0.03)
    loss = LossBowl.from_query(student.page.url.split("?")[1])[0].run.loss[3]
    expect(student.status).to_contain_text(f"Step 3. Loss {loss:#.3g}")

    student.choose("Centered")
    student.press("Play")
    expect(student.status).to_contain_text("Converged")
    expect(student.page.get_by_role("button", name="Play")).to_be_visible()

    student.drag(
        student.pixel("line", *(c[4] for c in LossBowl().points)), student.pixel("line", 1, 0)
    )
    assert student.link["moved"].startswith("4:")
    picture, words = student.drawn(), student.status.inner_text()
    student.page.reload()
    student.rest()
    assert (student.drawn(), student.status.inner_text()) == (picture, words)

    student.page.go_back()
    expect(student.page).to_have_url(student.site + "/")


def test_the_player_and_the_lambda_cursor_send_nothing_to_the_server(visit):
    student, sent = visit("/"), []
    student.page.on("websocket", lambda socket: socket.on("framesent", sent.append))
    student.open("/loss-bowl?step=0")
    sent.clear()
    for button in ("Step", "Step", "Back"):
        student.press(button)
    expect(student.status).to_contain_text("Step 1.")
    student.page.get_by_role("slider", name="Position in the run").fill("20")
    expect(student.status).to_contain_text("Step 20.")
    student.press("Reset")
    expect(student.status).to_contain_text("Step 0.")
    assert sent == []

    student.open("/paths")
    assert sent
    sent.clear()
    student.drag(student.pixel("lasso", 0.6, 0), student.pixel("lasso", 2, 0))
    expect(student.status).to_contain_text("keeps 5 of 8")
    student.page.get_by_role("slider", name="Penalty strength λ").press("ArrowRight")
    assert 2 < float(student.link["lam"]) < 2.6
    assert sent == []
    lam = student.link["lam"]
    student.choose("Elastic net")
    assert student.link["lam"] == lam


def test_the_keyboard_moves_the_start_and_the_rate(visit):
    student = visit("/loss-bowl")
    for _ in range(3):
        student.page.get_by_role("button", name="Start", exact=True).press("ArrowRight")
    student.page.get_by_role("slider", name="Learning rate η").press("ArrowLeft")
    student.rest()
    assert start_of(student) == pytest.approx((-1.75, 0.5), abs=0.06)
    assert 0.3 < float(student.link["rate"]) < 0.32
    assert student.link["step"] == "5"


def test_a_finger_drags_a_handle_and_scrolls_elsewhere(visit):
    student = visit("/loss-bowl", **PHONE)
    screen = student.page.context.new_cdp_session(student.page)

    def swipe(start, end):
        for i in range(6):
            x, y = (a + (b - a) * i / 5 for a, b in zip(start, end, strict=True))
            touch = {"type": "touchMove" if i else "touchStart", "touchPoints": [{"x": x, "y": y}]}
            screen.send("Input.dispatchTouchEvent", touch)
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        student.rest()

    student.page.touchscreen.tap(*student.pixel("bowl", 2, -1))
    expect(student.status).to_contain_text("Step 0.")
    student.rest()
    swipe(student.pixel("bowl", 2, -1), student.pixel("bowl", 2, 3))
    assert start_of(student) == pytest.approx((2, 3), abs=0.1)
    assert student.page.evaluate("scrollY") == 0
    swipe(student.pixel("bowl", -1, -1), student.pixel("bowl", -1, 3))
    student.page.wait_for_function("scrollY > 0")
    assert start_of(student) == pytest.approx((2, 3), abs=0.1)


@pytest.mark.parametrize("width", [360, 900, 1920])
def test_units_are_equal_and_marks_stay_inside_the_axes(visit, width):
    student = visit("/loss-bowl?rate=1")
    student.page.set_viewport_size({"width": width, "height": 800})
    student.page.wait_for_timeout(400)
    (left, bottom), (right, top) = student.pixel("bowl", 0, 0), student.pixel("bowl", 1, 1)
    assert right - left == pytest.approx(bottom - top, rel=1e-3)
    margin = "view.canvas_view.overlays.ctx.getImageData(0, 0, view.bbox.width, 4).data"
    assert not student.in_plot("bowl", f"{margin}.some(Boolean)")


def test_bad_values_get_a_notice_and_stay_text(visit):
    student = visit("/loss-bowl?rate=</script><b>x&w0=1&step=7&colour=red")
    notices = student.page.locator("#notices")
    expect(notices).to_contain_text("rate=</script><b>x")
    expect(student.status).to_contain_text("Step 7.")
    student.type("rate", 5000)
    expect(notices).to_contain_text("rate=5000")
    expect(student.page.locator("[data-control=rate] [type=text]")).to_have_value("0.32")
    assert student.link["w0"] == "1"
    student.press("Restore defaults")
    assert student.link["w0"] == "-2"
    expect(notices).to_be_empty()


@pytest.mark.parametrize("link", ["/loss-bowl?n=60&scaling=standardized", "/valley"])
def test_the_copied_script_prints_what_the_page_shows(visit, link):
    student = visit(link, permissions=["clipboard-read"])
    student.press("Step")
    student.page.get_by_role("tab", name="Code").click()
    student.press("Copy code")
    script = student.page.evaluate("navigator.clipboard.readText()")
    output = subprocess.check_output([sys.executable, "-c", script], text=True)
    student.page.get_by_role("tab", name="Math").click()
    math = student.page.inner_text("#panel-Math").replace("−", "-")
    shown = {float(number) for number in re.findall(r"-?\d+\.?\d*", math)}
    for name, _, number in (line.partition(" = ") for line in output.splitlines()):
        # The page rounds a limit down, and the script gives more of its digits.
        room = 0.01 * float(number) * name.startswith("limit")
        assert any(0 <= float(number) - one <= room for one in shown), name


def test_a_handle_that_appears_while_its_move_is_unanswered_gets_a_place(visit):
    student = visit("/valley")
    placed = student.page.evaluate(
        """async () => {
            const { Handles } = await import("#plot/handles");
            const stack = document.querySelector(".stack").cloneNode(true);
            const box = { left: 0, top: 0, width: 40, height: 40 };
            const handles = new Handles(stack, { awaits: () => true });
            handles.update([{ gesture: "move", x: [1], y: [2], along: "x", first_number: null }]);
            handles.place(0, { ...box, x: [0, 4], y: [0, 4], log: [false, false] });
            return handles.grips[0].pixel;
        }"""
    )
    assert placed == [10, 20]


@pytest.mark.parametrize("density", [1, 2.625])
def test_a_drag_leaves_no_trace_that_a_whole_repaint_would_not(visit, density):
    student = visit("/l1-l2", device_scale_factor=density)
    student.drag(student.pixel("lasso", 1.8, 0.5), student.pixel("lasso", -1.2, 1.5))
    assert float(student.link["w1"]) == pytest.approx(-1.2, abs=0.05)
    different = student.in_plot(
        "lasso",
        """{
            const {ctx, canvas} = view.canvas_view.primary;
            const pixels = () => {
                const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
                copy.drawImage(canvas, 0, 0);
                return copy.getImageData(0, 0, canvas.width, canvas.height).data;
            };
            const before = pixels();
            ctx.clearRect(0, 0, canvas.width, canvas.height);
            view.invalidate_painters();
            view.paint();
            return pixels().filter((value, i) => Math.abs(value - before[i]) > 24).length;
        }""",
    )
    assert different == 0


def test_the_text_follows_play_and_the_link_has_the_step_of_a_pause(visit):
    student = visit("/valley?step=0")
    student.press("Play")
    expect(student.status).to_contain_text(re.compile(r"Step [3-9]\."))
    student.press("Pause")
    expect(student.status).to_contain_text(f"Step {student.link['step']}.")


def test_each_view_says_what_to_do_in_it(visit):
    student = visit("/least-squares?view=cloud")
    expect(student.page.locator("#lead")).to_contain_text("Drag the cloud")
    student.press("Back to the line")
    expect(student.page.locator("#lead")).to_contain_text("Drag the ends of the line")


def test_a_column_to_add_up_has_two_decimals(visit):
    student = visit("/gradient?data=customers&step=0")
    expect(student.page.get_by_role("row", name="By nudging")).to_contain_text("−8.50−10.15−4.00")
    expect(student.page.get_by_role("row", name="Row 4")).to_contain_text("11.008.305.00")


def test_the_first_change_does_not_fetch_what_came_with_the_page(visit):
    student, received = visit("/"), []
    student.page.on("websocket", lambda socket: socket.on("framereceived", received.append))
    student.open("/loss-bowl")
    before = student.drawn()
    for rate in (0.3, 0.32):
        student.type("rate", rate)
    _, first, second = map(len, "".join(received).splitlines())
    assert first < 1.2 * second
    assert student.drawn() == before
