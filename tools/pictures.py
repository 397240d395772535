"""Renews the home page's pictures and the README's screenshot from the real lessons."""

from io import BytesIO
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from mathviz.app.catalog import LESSONS
from tests.browser.student import Student
from tests.serving import launch_chromium, running_server

ROOT = Path(__file__).parents[1]
# Each main plot is laid out anew at the size of a card, so that its labels stay readable.
ALONE = """
.plot { display: none !important }
.plot[data-plot=%s] { display: flex !important; position: fixed; inset: 0; z-index: 50;
                      width: %dpx; height: %dpx; background: var(--surface) }
figcaption { display: none }
"""


def main_plot(student: Student, link: str, width: int) -> Image.Image:
    student.open(link)
    name = student.page.locator(".plot:not(.table)").first.get_attribute("data-plot")
    student.page.add_style_tag(content=ALONE % (name, width, width))
    # The axes take a margin that differs from plot to plot; make what is inside it 3 by 2.
    student.page.wait_for_timeout(300)
    box = student.in_plot(name, "view.frame.bbox.box")
    size = 2 * width - box["width"], width + width * 2 // 3 - box["height"]
    student.page.add_style_tag(content=ALONE % (name, *size))
    student.page.wait_for_timeout(300)
    box = student.in_plot(name, "view.frame.bbox.box")
    clip = {k: box[k] + (1 if k in "xy" else -2) for k in ("x", "y", "width", "height")}
    return Image.open(BytesIO(student.page.screenshot(clip=clip)))


def main() -> None:
    links = {slug: (f"/{slug}", 390) for slug in LESSONS} | {"hero": ("/loss-bowl?step=12", 520)}
    with running_server() as server, sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        for theme in ("light", "dark"):
            student = Student(browser, server.url, color_scheme=theme, device_scale_factor=1.5)
            for name, (link, width) in links.items():
                path = ROOT / f"app/lessons/{name.replace('-', '_')}/{theme}.webp"
                if name == "hero":
                    path = ROOT / f"assets/pictures/hero-{theme}.webp"
                main_plot(student, link, width).save(path, quality=72, method=6)
        student = Student(browser, server.url)
        student.open("/loss-bowl")
        student.page.screenshot(path=ROOT / "docs/loss-bowl.png")


if __name__ == "__main__":
    main()
