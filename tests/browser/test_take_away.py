"""Share, embed, export, the saved file and the 3D view."""

import codecs
import csv
import re
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from mathviz.app.catalog import LESSONS
from mathviz.app.marks.plot import Plot, Series
from mathviz.models.loss_bowl import LossBowl
from tests.browser.test_own_table import offer, use
from tests.serving import MATHVIZ

# Labels are painted, so they are read from the figures' SVG.
SHOWN_WORDS = """[
    document.querySelector("main").innerText.replace("drag to turn it", ""),
    ...Bokeh.index.roots.flatMap(view =>
        [...view.export("svg").canvas.querySelectorAll("text")].map(text => text.textContent)),
].join("\\n")"""


def main_views(lesson):
    view = lesson.model.settings().get("view")
    return [f"view={name}" for name in view.labels] if view else [""]


def rows_of(file):
    with file.open(encoding="utf-8-sig", newline="") as text:
        return list(csv.reader(text))


def position(field, axis):
    names = [name.replace("\N{ZERO WIDTH SPACE}", "") for name in axis.categories]
    return names.index(field) if field in names else float(field)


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


def test_a_picture_is_vectors_or_sharp_pixels_with_a_title_and_a_key(visit):
    student = visit("/loss-bowl")
    student.press("Export")
    svg = ElementTree.parse(download(student, "SVG of Every line")).getroot()
    tags = [element.tag.rpartition("}")[2] for element in svg.iter()]
    assert "image" not in tags
    assert tags.count("path") > 13
    texts = set(svg.itertext())
    assert {"Every line is a point", "step 5", "Best fit", "Contours", "Start", "slope w₁"} <= texts
    with Image.open(download(student, "PNG of Every line")) as png:
        assert png.size == (3 * int(svg.get("width")), 3 * int(svg.get("height")))
        assert png.height > 3 * student.in_plot("bowl", "view.bbox.height")
        assert png.convert("L").crop((0, 0, png.width, 60)).getextrema()[0] < 60  # the title
    assert (
        student.page.evaluate("Bokeh.index.roots.length") == student.page.locator(".canvas").count()
    )


def test_a_column_name_arrives_whole_and_as_text_in_every_file(visit):
    student = visit("/loss-bowl")
    offer(
        student, "=año<&>[[step]],y\x01\n" + "".join(f"{i},{i * i % 11 + i}\n" for i in range(12))
    )
    use(student)
    student.press("Export")
    svg = ElementTree.parse(download(student, "SVG of The line")).getroot()
    assert "=año<&>[[step]]" in svg.itertext()
    file = download(student, "CSV of The line")
    assert file.read_bytes().startswith(codecs.BOM_UTF8)
    assert rows_of(file)[0][1] == "'=año<&>[[step]]"


@pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)
def test_each_csv_file_holds_the_series_of_its_plot(visit, lesson):
    student = visit("/")
    for query in main_views(lesson):
        model, _ = lesson.model.from_query(query)
        student.open(f"/{lesson.slug}?{query}")
        student.press("Export")
        items = student.page.locator("#downloads li")
        for place, plot in enumerate(lesson.draw(model).plots):
            if not isinstance(plot, Plot):
                continue
            with student.page.expect_download() as started:
                items.nth(place).get_by_text("CSV", exact=True).dispatch_event("click")
            header, *rows = rows_of(started.value.path())
            assert header[1:3] == [plot.x.header or "x", plot.y.header or "y"]
            assert "[[" not in "".join(row[0] for row in rows)
            found = [[position(row[1], plot.x), position(row[2], plot.y)] for row in rows]
            columns = (one.columns(model.cursor_row)[:2] for one in plot.of_kind(Series))
            points = np.concatenate([np.stack(xy, axis=-1).reshape(-1, 2) for xy in columns])
            wanted = points[~np.isnan(points).any(axis=1)]
            np.testing.assert_allclose(np.reshape(found, (-1, 2)), wanted, rtol=1e-9, atol=1e-12)


@pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)
def test_a_saved_page_is_small_has_no_dead_link_and_invites_no_drag(visit, lesson, tmp_path):
    student = visit("/")
    for query in main_views(lesson):
        student.open(f"/{lesson.slug}?{query}")
        student.press("Export")
        file = download(student, "Save as HTML").rename(tmp_path / "saved.html")
        assert file.stat().st_size < 2e6

        saved = visit("", at=file.as_uri(), offline=True)
        assert saved.page.locator("a[href]:not([href^=http])").count() == 0
        words = saved.page.evaluate(SHOWN_WORDS)
        assert re.findall(r"(?:^|[.:] )(?:drag|click|type) .*|.*drag me", words, re.I | re.M) == []
        saved.page.context.close()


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


def test_the_3d_views_angle_is_in_the_link(visit):
    student = visit("/loss-bowl")
    student.choose("3D bowl")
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
