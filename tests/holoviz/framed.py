"""Uses a Panel page, and the lessons in its frames, as a student would."""

from playwright.sync_api import expect

from tests.browser.student import Student


class Framed(Student):
    """`lesson` is the frame of the first view."""

    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.page.set_default_timeout(40_000)
        self.lesson = self.view(0)
        self.status = self.lesson.locator("#status")

    def _note_message(self, message):
        if "GL Driver Message" not in message.text:  # about speed, where there is no GPU
            super()._note_message(message)

    def view(self, index):
        return self.page.locator("iframe[title='mathviz lesson']").nth(index).content_frame

    def open(self, link):
        self.page.goto(self.site + link)
        self.rest()

    def rest(self, index=0):
        stage = self.view(index).locator(".stage")
        expect(stage).to_have_attribute("data-state", "idle", timeout=40_000)

    def drop_start(self, index=0):
        """Click near the top left corner of the loss bowl's map."""
        self.view(index).locator("[data-plot=bowl] .stack").click(position={"x": 110, "y": 50})
        self.rest(index)


class Notebook(Framed):
    """The example notebook, open in JupyterLab."""

    def __init__(self, browser, site, token):
        super().__init__(browser, site, viewport={"width": 1366, "height": 1500})
        self.cells = self.page.locator(".jp-CodeCell")
        self.page.goto(f"{site}/user/ada/lab/tree/notebook.ipynb?token={token}")
        expect(self.page.get_by_text("| Idle")).to_be_visible(timeout=90_000)

    def _note_message(self, message):
        # JupyterLab's own, and a script that Panel looks for without the prefix and does not need
        if not any(path in message.location["url"] for path in ("/static/lab/", "/panel-preview/")):
            super()._note_message(message)

    def run(self, index):
        """Run a code cell, and give its output."""
        self.cells.nth(index).locator(".cm-content").click()
        self.page.keyboard.press("Control+Enter")
        return self.cells.nth(index).locator(".jp-OutputArea")
