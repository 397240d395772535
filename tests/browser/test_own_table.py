"""A learner's table, from the dialog to each lesson."""

import csv
import io
import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pytest
from playwright.sync_api import expect

from mathviz.app.catalog import LESSONS
from tests.browser.student import Student
from tests.serving import running_server
from tests.workbooks import workbook

SLUGS = [slug for slug, lesson in LESSONS.items() if lesson.takes_tables]
HOUSES = "kind,area,age,price\n" + "".join(
    f"{'ab'[i % 2]},{50 + 3 * i},{i * 7 % 23},{100 + 6 * i + i * i % 17}\n" for i in range(40)
)
SMALL = "x,y\n1,2\n2,5\n3,5\n4,9\n5,9\n"


@pytest.fixture(scope="module")
def school(tmp_path_factory):
    """A server with a lecturer's table, and 4 MB for everyone's own."""
    folder = tmp_path_factory.mktemp("tables")
    (folder / "houses.csv").write_text(HOUSES)
    with running_server("--data", str(folder), "--table-memory", "4") as server:
        yield server.url
        assert server.log() == ""


def offer(student, content, name="table.csv"):
    """Choose a file, and wait for its preview or its refusal."""
    student.press("Your data")
    with TemporaryDirectory() as folder:
        file = Path(folder, name)
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        student.page.set_input_files("#file", file)
        expect(student.page.locator("#file")).to_have_value("")


def use(student):
    student.press("Use this table")
    expect(student.page.locator("#data")).to_be_hidden()
    student.rest()


def shows(student, text, part="#table-note"):
    expect(student.page.locator(part)).to_contain_text(text)


def download(student, button, folder):
    with student.page.expect_download() as event:
        student.page.get_by_role("button", name=button, exact=True).click()
    event.value.save_as(path := folder / event.value.suggested_filename)
    return path


def run_script(student, folder):
    """What the Code tab's script prints, when run beside the exported table."""
    student.press("Export")
    download(student, "CSV of Your table, cleaned", folder)
    student.press("Close")
    student.page.get_by_role("tab", name="Code").click()
    script = student.page.locator("#panel-Code code").text_content()
    ran = subprocess.run([sys.executable, "-c", script], cwd=folder, capture_output=True, text=True)
    assert ran.stderr == ""
    return ran.stdout


def test_one_upload_serves_every_lesson_until_it_is_forgotten(visit):
    student = visit("/workbench")
    offer(student, HOUSES)
    expect(student.page.locator("#columns tr")).to_contain_text(
        ["Column", "category", "50", "number", "the target"]
    )
    use(student)
    assert len(SLUGS) >= 5
    for slug in SLUGS:
        student.open(f"/{slug}")
        model = LESSONS[slug].model
        fit = f"price from {'area' if model.one_feature else '3 features'}"
        shows(student, "kind from 2 features" if model.two_level_target else fit)
        assert student.link["table"].startswith("mine:")
        assert "[[" not in student.page.locator("main").inner_text()

    student.press("Your data")
    student.press("Forget my table")
    expect(student.page.locator("#table-note")).to_be_hidden()
    student.open("/valley")
    expect(student.page.locator("#table-note")).to_be_hidden()


def test_a_text_target_of_two_levels_can_be_chosen(visit):
    student = visit("/logistic-regression")
    offer(student, SMALL)
    student.press("Use this table")
    shows(student, "no column of two values", "#data-message")
    student.press("Close")
    rows = (f"{'yes' if i % 7 < i / 9 else 'no'},{i},{'ab'[i % 2]}\n" for i in range(60))
    offer(student, "left,months,plan\n" + "".join(rows))
    expect(student.page.locator("#target option")).to_have_text(["left", "plan"])
    student.page.select_option("#target", "left")
    use(student)
    assert student.link["target"] == "left"
    student.page.reload()
    shows(student, "60 rows: left from 2 features")
    shows(student, "labeled “yes”", "#status")


def test_a_table_survives_a_reload_and_a_lost_connection(visit):
    student = visit("/loss-bowl")
    offer(student, HOUSES)
    use(student)
    expect(student.page.get_by_role("button", name="Too small")).to_be_hidden()
    student.type("rate", 0.3)
    status, link = student.status.inner_text(), student.link
    student.page.reload()
    shows(student, "40 rows")
    expect(student.status).to_have_text(status)

    with student.page.expect_websocket():
        student.page.evaluate("dispatchEvent(new Event('offline'))")
    student.type("rate", 0.1)
    shows(student, "40 rows")
    assert student.link == {**link, "rate": "0.1"}
    assert student.status.inner_text() != status


def test_a_table_can_be_pasted_dropped_or_picked_from_a_sheet(visit):
    student = visit("/valley")
    student.press("Your data")
    student.page.evaluate(
        """text => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text/plain", text);
            paste.dispatchEvent(new ClipboardEvent("paste", {clipboardData}));
        }""",
        SMALL.replace(",", "\t"),
    )
    use(student)
    shows(student, "5 rows: y from x")

    student.page.evaluate(
        """text => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([text], "houses.dat"));
            dispatchEvent(new DragEvent("drop", {dataTransfer}));
        }""",
        HOUSES,
    )
    shows(student, "40 rows", "#data-message")
    student.page.select_option("#target", "area")
    student.page.get_by_role("radio", name="age").check()
    use(student)
    shows(student, "40 rows: area from age")

    sheets = {"Empty": [], "Runs": [["km", "min"], [1, 5], [2, 11], [4, 23]]}
    offer(student, workbook(sheets), "runs.xlsx")
    student.page.select_option("#sheet", "Runs")
    use(student)
    assert student.link["target"] == "min"
    student.page.reload()
    shows(student, "3 rows: min from km")


def test_a_link_shows_its_own_table_or_nothing(visit):
    author = visit("/loss-bowl")
    offer(author, HOUSES)
    author.page.get_by_role("radio", name="age").check()
    use(author)
    author.type("rate", 0.25)
    assert author.link["features"] == "age"

    reader = visit("/loss-bowl")
    offer(reader, SMALL)
    use(reader)
    reader.open(author.page.url.removeprefix(author.site))
    shows(reader, "needs that same file", "#need")
    expect(reader.page.locator(".plot")).to_have_count(0)
    expect(reader.status).to_be_hidden()
    offer(reader, HOUSES)
    shows(reader, "40 rows", "#data-message")
    use(reader)
    expect(reader.status).to_have_text(author.status.inner_text())
    assert reader.link == author.link


def test_a_refusal_keeps_the_connection_and_the_previous_table(visit):
    student = visit("/workbench")
    offer(student, SMALL)
    use(student)
    sockets = []
    student.page.on("websocket", lambda socket: sockets.append(socket))
    wide = [[f"c{j}" for j in range(203)], *np.random.default_rng(0).integers(99, size=(9, 203))]
    for content, message in [
        (b"1,2\n" * (5 * 2**20 + 1), "limit of 20 MB"),
        (b"\xd0\xcf\x11\xe0", "old xls"),
        ("\n".join(",".join(map(str, row)) for row in wide), "200 columns"),
    ]:
        offer(student, content)
        if "columns" in message:
            shows(student, "9 rows", "#data-message")
            student.press("Use this table")
        shows(student, message, "#data-message")
        student.press("Close")
        student.type("rate", len(message) / 100)
        shows(student, "5 rows: y from x")
    assert sockets == []
    student.page.reload()
    shows(student, "5 rows: y from x")


def test_a_closed_page_frees_its_share_of_the_memory(visit, school):
    big = "x,y\n" + "".join(f"{i % 97},{i % 89}\n" for i in range(13_000))
    first, second = (visit("/loss-bowl", at=school) for _ in range(2))
    offer(first, big)
    use(first)
    offer(second, big)
    shows(second, "no room", "#data-message")
    second.press("Close")
    first.page.close()
    offer(second, big)
    use(second)
    shows(second, "13,000 rows")
    shows(second, "draws 200 of 13,000 rows", "[data-plot=line]")


def test_a_lecturers_table_opens_by_name(visit, school):
    student = visit("/loss-bowl?table=houses&features=age&step=100", at=school)
    shows(student, "40 rows: price from age")
    expect(student.status).to_contain_text("Converged")
    expect(student.page.get_by_role("radio", name="Standardized")).to_be_checked()
    student.open("/overfitting?table=huts")
    shows(student, "does not offer", "#need")
    student.press("Choose the table")
    student.press("houses")
    use(student)
    shows(student, "40 rows: price from area")


@pytest.mark.parametrize("slug", SLUGS)
def test_hostile_names_stay_text(visit, slug, tmp_path):
    names = ['=1+1,"[[rate]]$$x$$', "</script><img src=x>'''"]
    rows = io.StringIO()
    levels = 2 if LESSONS[slug].model.two_level_target else 99
    csv.writer(rows).writerows([names, *([i, (i * i % 11 + i) % levels] for i in range(24))])
    student = visit(f"/{slug}")
    offer(student, rows.getvalue())
    use(student)
    shows(student, f"{names[1]} from {names[0]}")
    assert student.page.locator("img[src=x]").count() == 0
    if plot := {"loss-bowl": "line", "valley": "lines", "overfitting": "curves"}.get(slug):
        label = student.in_plot(plot, "view.model.below[0].axis_label.text")
        assert label.replace("\N{ZERO WIDTH SPACE}", "") == names[0]
    assert run_script(student, tmp_path)
    with (tmp_path / "mathviz-data.csv").open() as file:
        assert next(csv.reader(file)) == [f"'{names[0]}", names[1]]

    student.press("Export")
    expect(student.page.get_by_text("will contain your table")).to_be_visible()
    saved = download(student, "Save as HTML", tmp_path)
    copy = Student(student.page.context.browser, tmp_path.as_uri(), offline=True)
    copy.open(f"/{saved.name}")
    shows(copy, f"{names[1]} from {names[0]}")
    expect(copy.status).to_have_text(student.status.text_content())
    assert copy.faults == []
    copy.page.context.close()


def test_a_record_stored_in_version_1_opens(visit):
    student = visit("/guide")
    student.page.evaluate(
        """text => new Promise(done => {
            const opening = indexedDB.open("mathviz", 1);
            opening.onupgradeneeded = () => opening.result.createObjectStore("tables");
            opening.onsuccess = () => {
                const writing = opening.result.transaction("tables", "readwrite");
                writing.objectStore("tables").put({
                    version: 1, file: new Blob([text]), sheet: undefined, table: "mine:826f049a25",
                    target: "price", features: ["area", "age"], single: "age",
                }, "own");
                writing.oncomplete = done;
            };
        })""",
        HOUSES,
    )
    for slug, used in [("valley", "age"), ("paths", "2 features")]:
        student.open(f"/{slug}")
        shows(student, f"40 rows: price from {used}")
    student.open("/loss-bowl?table=mine:826f049a25&target=price&features=area&rate=0.25")
    shows(student, "40 rows: price from area")
    assert student.link["rate"] == "0.25"


def test_a_reference_table_gives_the_expected_fit(visit, reference, tmp_path):
    cases = json.loads(Path(reference, "expected.json").read_text())
    (case,) = (case for case in cases if case["file"] == "tables/Advertising.csv")
    student = visit("/workbench")
    offer(student, (reference / case["file"]).read_bytes())
    use(student)
    shows(student, f"{case['rows_used']} rows: {case['target']} from 3 features")
    student.choose("Descend")
    student.choose("As given")
    student.press("Export")
    with download(student, "CSV of The weights, found three ways", tmp_path).open() as file:
        _, *rows, _ = csv.reader(file)
    assert [row[0] for row in rows] == ["intercept", *case["features"]]
    expected = [case["intercept"], *case["coefficients"]]
    assert [float(row[2]) for row in rows] == pytest.approx(expected, rel=5e-6)  # six digits
    with download(student, "CSV of Every step", tmp_path).open() as file:
        assert {f"descent {name}" for name in case["features"]} < set(next(csv.reader(file)))


def test_corrections_survive_a_reload_and_travel_in_the_link(visit):
    rows = [f"01/0{i}/2024\t{rain}\t{i},250" for i, rain in enumerate([3, 0, -999, 7, 4, 6], 1)]
    content = "\n".join(["day\train\tprice", *rows, "Total\t-979\t22,500"])
    author = visit("/workbench")
    offer(author, content)
    author.press("Use this table")
    shows(author, "First choose how to read “price”", "#data-message")
    author.press("Read as 1250")
    author.press("Read as 2024-01-02")
    author.page.get_by_label("Use row 8 as data").check()
    shows(author, "7 rows", "#data-message")
    author.page.get_by_label("Use row 8 as data").uncheck()
    shows(author, "6 rows", "#data-message")
    gaps = author.page.get_by_label("Values that mark a gap in rain")
    expect(gaps).to_have_value("-999")
    gaps.fill("-999; 0")
    use(author)
    shows(author, "4 rows: price from 2 features")
    reading = "month-first:day,decimal-point:price,gaps:rain:-999:0,skip:8"
    assert author.link["reading"] == reading
    author.page.reload()
    shows(author, "4 rows: price from 2 features")

    reader = visit(author.page.url.removeprefix(author.site))
    offer(reader, content)
    use(reader)
    assert reader.link == author.link
    author.open("/valley")
    shows(author, "4 rows: price from rain")


def test_a_lecturers_table_follows_with_its_corrections(visit, school):
    student = visit("/workbench?table=houses", at=school)
    student.press("Your data")
    student.page.get_by_label("Kind of age").select_option("category")
    use(student)
    shows(student, "price from 24 features")
    student.open("/loss-bowl")
    shows(student, "price from area")
    suited = student.link
    assert suited["reading"] == "category:age"
    student.type("rate", 0.01)
    student.page.locator("#restore").dispatch_event("click")
    student.rest()
    assert student.link == suited

    student.press("Your data")
    student.press("Use the lesson’s data")
    student.open("/valley")
    expect(student.page.locator("#table-note")).to_be_hidden()


def test_typed_rows_are_stored_without_a_blob_and_forgotten_in_every_tab(visit):
    student = visit("/valley")
    student.page.evaluate(  # as in Safari's private mode
        """() => {
            const { put } = IDBObjectStore.prototype;
            IDBObjectStore.prototype.put = function (record, key) {
                if (Object.values(record).some((v) => v instanceof Blob)) throw new Error("Blob");
                return put.call(this, record, key);
            };
        }"""
    )
    student.press("Your data")
    student.page.locator("#paste").press_sequentially(SMALL)
    shows(student, "5 rows", "#data-message")
    use(student)
    other = student.page.context.new_page()
    other.goto(f"{student.site}/loss-bowl")
    expect(other.locator("#table-note")).to_contain_text("5 rows: y from x")
    student.press("Your data")
    student.press("Forget my table")
    expect(other.locator("#table-note")).to_be_hidden()


def test_long_names_make_a_short_link(visit):
    names = [f"{j}{'温度' * 95}" for j in range(42)]
    rows = np.random.default_rng(0).integers(90, size=(60, 42))
    student = visit("/workbench")
    offer(student, "\n".join(",".join(map(str, row)) for row in [names, *rows]))
    student.page.locator("#feature-0").uncheck()
    use(student)
    assert student.link["features"].startswith("#2,#3")
    student.page.reload()
    shows(student, "from 40 features")


def test_the_last_row_can_be_skipped_and_every_note_can_be_read(visit):
    student = visit("/workbench")
    page = student.page
    rows = (
        ",".join([*(f"{'ab'[i >> j & 1]}" for j in range(6)), str(i * i % 17)]) for i in range(64)
    )
    names = [f"the answer to question number {j}" for j in range(6)]
    offer(student, "\n".join([",".join([*names, "y"]), *rows]))
    page.get_by_label("Use row 65 as data").uncheck()
    expect(page.get_by_label("Use row 64 as data")).to_be_checked()
    expect(page.get_by_label("Use row 65 as data")).not_to_be_checked()
    use(student)
    shows(student, "63 rows")
    assert student.link["reading"] == "skip:65"

    is_cut = "text => text.scrollHeight > text.clientHeight + 1"
    for width, height in [(1366, 700), (390, 844)]:
        page.set_viewport_size({"width": width, "height": height})
        assert page.locator("#table-note-text").evaluate(is_cut)
        page.locator("#table-note").get_by_role("button", name="More").click()
        assert not page.locator("#table-note-text").evaluate(is_cut)
        page.locator("#table-note").get_by_role("button", name="Less").click()
