"""Share, embed, export, the saved file and the 3D view."""

import csv
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit
from xml.etree import ElementTree

import pytest
from PIL import Image
from playwright.sync_api import expect

from mathviz.app.notebook import show
from mathviz.models.loss_bowl import LossBowl
from tests.serving import MATHVIZ


def download(student, button):
    with student.page.expect_download() as started:
        student.page.get_by_role("button", name=button).click()
    return started.value.path()


def test_share_gives_the_link_a_qr_code_and_an_iframe(visit):
    student = visit("/loss-bowl?rate=0.1", permissions=["clipboard-read"])
    page = student.page
    page.evaluate("window.paste = navigator.clipboard; delete Navigator.prototype.clipboard")
    student.press("Step")
    student.press("Share")
    expect(page.locator("#loopback")).to_be_visible()
    student.press("Copy link")
    link = page.evaluate("paste.readText()")
    assert link == f"{student.site}/loss-bowl?{LossBowl(rate=0.1, step=6).query}"
    qr = page.locator("#qr")
    page.wait_for_function("document.getElementById('qr').naturalWidth > 0")
    assert parse_qs(urlsplit(qr.get_attribute("src")).query)["link"] == [link]
    assert qr.bounding_box()["height"] > 500
    assert "&amp;embed=1" in page.input_value("#snippet")


def test_a_lesson_works_in_a_frame_on_another_origin(visit, site, tmp_path):
    frame = f'<iframe src="{site}/loss-bowl?embed=1&hide=rate,predict" width=1200 height=680>'
    (tmp_path / "index.html").write_text(f'<link rel="icon" href="data:,">{frame}</iframe>')
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as course:
        threading.Thread(target=course.serve_forever, daemon=True).start()
        student = visit("/", at=f"http://localhost:{course.server_port}", framed=site)
        course.shutdown()
    lesson = student.page.frame_locator("iframe")
    lesson.get_by_role("radio", name="Centered").check()
    expect(lesson.locator("[data-control=rate] .note")).to_have_text("diverges above 1")
    for hidden in (".bar", "[data-control=rate]", "#predict"):
        expect(lesson.locator(hidden)).to_be_hidden()


def test_a_plot_exports_as_vectors_sharp_pixels_and_numbers(visit):
    student = visit("/loss-bowl")
    student.press("Export")
    svg = ElementTree.parse(download(student, "SVG of Every line")).getroot()
    tags = [element.tag.rpartition("}")[2] for element in svg.iter()]
    assert "image" not in tags
    assert tags.count("path") > 13
    assert "Best fit" in svg.itertext()
    with Image.open(download(student, "PNG of Every line")) as png:
        assert png.width == pytest.approx(3 * student.in_plot("bowl", "view.bbox.width"), abs=3)
    with download(student, "CSV of Every line").open(encoding="utf-8-sig") as file:
        path = [float(row["slope w₁"]) for row in csv.DictReader(file) if "path" in row["mark"]]
    assert path == list(LossBowl().run.path[:, 1])


def test_a_saved_page_plays_from_disk(visit, tmp_path):
    student = visit("/loss-bowl?view=3d")
    student.press("Step")
    student.press("Export")
    file = download(student, "Save as HTML").rename(tmp_path / "saved.html")
    assert file.stat().st_size < 2e6

    saved = visit("", at=file.as_uri(), offline=True)
    saved.press("Step")
    expect(saved.status).to_contain_text("Step 7.")
    expect(saved.page.get_by_role("slider", name="Learning rate η")).to_be_disabled()
    before = saved.drawn()
    saved.page.locator(".canvas.solid").press("ArrowLeft")
    assert saved.drawn() != before
    saved.page.get_by_role("tab", name="Math").click()
    expect(saved.page.locator("#panel-Math")).to_contain_text(f"{LossBowl().run.loss[7]:.3f}")


def test_the_export_command_saves_a_working_lambda_cursor(visit, tmp_path):
    file = tmp_path / "paths.html"
    subprocess.run([MATHVIZ, "export", "https://example.edu/m/paths?lam=2", "-o", file], check=True)
    saved = visit("", at=file.as_uri(), offline=True)
    expect(saved.status).to_contain_text("keeps 5 of 8")
    saved.drag(saved.pixel("lasso", 2, 0), saved.pixel("lasso", 0.05, 0))
    expect(saved.status).to_contain_text("keeps 8 of 8")


def test_the_3d_view_loads_when_asked_for_and_its_angle_is_in_the_link(visit):
    student = visit("/loss-bowl")
    loaded = "performance.getEntries().some(entry => entry.name.includes('solid.js'))"
    assert not student.page.evaluate(loaded)
    student.choose("3D bowl")
    assert student.page.evaluate(loaded)
    expect(student.status).to_contain_text("Step 5.")
    student.drag((300, 300), (380, 330))
    student.page.wait_for_url("**camera=15,38")
    heads = (
        "view.model.renderers.map(r => [...r.data_source.data.x ?? []]).filter(x => x.length == 6)"
    )
    turned = student.in_plot("bowl", heads)
    student.page.reload()
    student.rest()
    assert student.in_plot("bowl", heads) == turned != []


def test_the_notebook_line_shows_the_models_state(visit):
    shown = show(LossBowl(rate=0, step=3))
    assert shown._repr_html_().startswith('<iframe src="http://127.0.0.1:')
    address = urlsplit(shown.url)
    student = visit(f"{address.path}?{address.query}", at=f"http://{address.netloc}")
    expect(student.status).to_contain_text("Nothing moves")
    student.type("rate", 0.1)
    expect(student.status).to_contain_text("down from")
