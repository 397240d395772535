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
