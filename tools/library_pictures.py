"""Renews the pictures in docs/library.md."""

import secrets
from pathlib import Path

import holoviews as hv
from playwright.sync_api import sync_playwright

from mathviz.app.holoviz import figure
from mathviz.models.loss_bowl import LossBowl
from tests.holoviz.framed import Framed, Notebook
from tests.holoviz.hosts import running_dashboard, running_jupyter
from tests.serving import launch_chromium, running_server

DOCS = Path(__file__).parents[1] / "docs"


def main() -> None:
    model = LossBowl()
    both = figure(model, "bowl") + figure(model, "loss")
    hv.save(both, DOCS / "library-figures.png", backend="matplotlib", dpi=110)
    with sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        with running_server(host="panel") as server:
            user = Framed(browser, server.url)
            user.open("/loss-bowl")
            user.page.screenshot(path=DOCS / "library-app.png")
        with running_dashboard() as url:
            user = Framed(browser, url, viewport={"width": 1366, "height": 860})
            user.open("/dashboard")
            user.rest(1)
            user.page.screenshot(path=DOCS / "library-dashboard.png")
        with running_jupyter(token := secrets.token_hex()) as url:
            user = Notebook(browser, url, token)
            user.run(0)
            user.rest()
            user.cells.first.screenshot(path=DOCS / "library-notebook.png")


if __name__ == "__main__":
    main()
