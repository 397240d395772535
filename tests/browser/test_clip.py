"""Export records a run as a video that the browser can play."""

from base64 import b64encode

import pytest
from playwright.sync_api import expect

from tests.browser.test_redraw import PICTURE

LINK = "/loss-bowl?scaling=centered&rate=0.3&step=2"
ONLY_WEBM = """() => {
    const supported = VideoEncoder.isConfigSupported;
    VideoEncoder.isConfigSupported = config =>
        config.codec.startsWith("avc1") ? {supported: false} : supported(config);
}"""
# A video's length, and how many of its pixels are orange at its start and near its end.
WATCH = """async data => {
    const video = document.createElement("video");
    const event = name => new Promise((resolve, reject) => {
        video.addEventListener(name, resolve, {once: true});
        video.onerror = () => reject(new Error(video.error.message));
    });
    video.src = URL.createObjectURL(new Blob([Uint8Array.fromBase64(data)]));
    await event("loadeddata");
    const {videoWidth: width, videoHeight: height, duration} = video;
    const context = new OffscreenCanvas(width, height).getContext("2d");
    const orange = [];
    for (const time of [0.1, duration - 0.1]) {
        video.currentTime = time;
        await event("seeked");
        context.drawImage(video, 0, 0);
        const {data} = context.getImageData(0, 0, width / 2, height);
        orange.push(data.filter((red, i) => i % 4 == 0 && red > data[i + 2] + 90).length);
    }
    return {duration, width, orange};
}"""


def record(student):
    with student.page.expect_download(timeout=120_000) as started:
        student.page.get_by_role("button", name="Record video").click()
    return started.value


@pytest.mark.parametrize("h264", [True, False], ids=["as the browser can", "without H.264"])
def test_a_clip_plays_the_run_and_leaves_the_page_as_it_was(visit, h264):
    student = visit(LINK)
    page = student.page
    if not h264:
        page.evaluate(ONLY_WEBM)
    probe = "VideoEncoder.isConfigSupported({codec: 'avc1.42e028', width: 1280, height: 720})"
    kind = "MP4" if page.evaluate(probe)["supported"] else "WebM"
    before = page.evaluate(PICTURE), student.status.inner_text(), student.link
    student.press("Export")
    file = record(student)
    assert file.suggested_filename == f"loss-bowl.{kind.lower()}"
    expect(page.locator("#export")).to_contain_text(f"Saved as {kind}")
    assert (page.evaluate(PICTURE), student.status.inner_text(), student.link) == before

    player = page.context.new_page()
    seen = player.evaluate(WATCH, b64encode(file.path().read_bytes()).decode())
    assert 2.5 < seen["duration"] < 4.5
    assert seen["width"] > 1200
    assert 0 < 2 * seen["orange"][0] < seen["orange"][1]


def test_closing_the_dialog_stops_the_recording(visit):
    student = visit(LINK)
    before = student.status.inner_text()
    student.press("Export")
    student.page.evaluate("""() => {
        document.querySelector("#downloads progress + button").click();
        new MutationObserver(() => document.querySelector("#export").close())
            .observe(document.querySelector("#downloads progress"), {attributeFilter: ["value"]});
    }""")
    expect(student.page.locator("#downloads progress")).to_have_js_property("hidden", True)
    expect(student.status).to_have_text(before, use_inner_text=True)
    expect(student.page.locator("#notices")).to_be_empty()


def test_a_browser_without_an_encoder_records_by_the_clock_and_says_so(visit):
    student = visit(LINK)
    student.page.evaluate("delete window.VideoEncoder")
    student.press("Export")
    assert record(student).path().stat().st_size > 10_000
    expect(student.page.locator("#export")).to_contain_text("recorded in real time")
