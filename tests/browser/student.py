"""Uses a page as a student would."""

import re
from copy import copy
from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import expect

LINK = "/loss-bowl?rate=0.11&w0=3&w1=3&step=0"
LAPTOP = {"viewport": {"width": 1366, "height": 700}}
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
GARBAGE = re.compile(
    r"\bnan\b|\binf\b|Infinity|undefined|\[\[[>=\w]|[-−]0\.0+\b(?!\.)|\de-\d", re.I
)

_VIEW = """name => Bokeh.index.roots.find(view => view.el.closest(`[data-plot="${name}"]`))"""


class Student:
    def __init__(self, browser, site, framed="data:", **options):
        self.site, self.framed = site, framed
        self.faults = []
        self._use(browser.new_context(**{**LAPTOP, **options}).new_page())

    def another_tab(self):
        """The same student in a second tab. Its faults count as this one's."""
        other = copy(self)
        other._use(self.page.context.new_page())
        return other

    def _use(self, page):
        self.page = page
        self.page.set_default_timeout(20_000)
        self.page.on("pageerror", lambda error: self.faults.append(error.stack))
        self.page.on("console", self._note_message)
        self.page.on("request", self._note_request)
        self.status = self.page.locator("#status")

    def _note_message(self, message):
        if message.type in ("error", "warning"):
            self.faults.append(f"{message.text} ({message.location['url'][:200]})")

    def _note_request(self, request):
        if not request.url.startswith((self.site, self.framed, "data:", "blob:")):
            self.faults.append(f"Outside request: {request.url}")

    def open(self, link):
        self.page.goto(self.site + link)
        if self.status.count():
            self.rest()

    def rest(self):
        """Wait until Python has answered everything and the answer is painted."""
        expect(self.page.locator(".stage")).to_have_attribute("data-state", "idle")

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()
        self.rest()

    def choose(self, name):
        self.page.get_by_role("radio", name=name, exact=True).check()
        self.rest()

    def type(self, setting, text):
        box = self.page.locator(f"[data-control={setting}] input[type=text]")
        box.fill(str(text))
        box.press("Enter")
        self.rest()

    @property
    def link(self):
        """The settings in the address bar."""
        self.page.evaluate("new Promise(r => requestAnimationFrame(() => setTimeout(r, 30)))")
        query = urlsplit(self.page.evaluate("location.href")).query
        return dict(parse_qsl(query, keep_blank_values=True))

    def in_plot(self, name, expression):
        """Evaluate an expression on a plot's Bokeh `view`."""
        return self.page.evaluate(f"name => (view => {expression})(({_VIEW})(name))", name)

    def pixel(self, plot, x, y):
        """Where a point of a plot is in the window."""
        return self.in_plot(
            plot,
            f"""[view.el.getBoundingClientRect().x + view.frame.x_scale.compute({x}),
                 view.el.getBoundingClientRect().y + view.frame.y_scale.compute({y})]""",
        )

    def drag(self, start, end, release=True):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=5)
        if release:
            self.page.mouse.up()
        self.rest()

    def drawn(self):
        """The data of every layer of every plot, and the axes' ranges."""
        return self.page.evaluate(
            """JSON.stringify(Bokeh.index.roots.map(({model}) => [
                model.x_range.start, model.x_range.end, model.y_range.start, model.y_range.end,
                model.renderers.map(r => Object.values(r.data_source.data)
                    .map(column => Array.from(column))),
            ]))"""
        )
