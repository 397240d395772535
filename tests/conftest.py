import os
from pathlib import Path

import pytest
from hypothesis import settings
from playwright.sync_api import expect, sync_playwright

from tests.serving import install_chromium, launch_chromium, running_server

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")
expect.set_options(timeout=15_000)


def pytest_configure(config):
    if not hasattr(config, "workerinput"):  # once, not in each of the parallel workers
        install_chromium()


@pytest.fixture(scope="session")
def site():
    """The address of a running mathviz, which must log no fault."""
    with running_server() as server:
        yield server.url
        assert server.log() == ""


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        chromium = launch_chromium(playwright, bare=True)
        yield chromium
        chromium.close()


@pytest.fixture(scope="session")
def reference():
    """The folder of other people's data files."""
    if folder := os.environ.get("MATHVIZ_REFERENCE_DATA"):
        missing = [p for p in ("nist", "tables", "expected.json") if not Path(folder, p).exists()]
        assert not missing, f"MATHVIZ_REFERENCE_DATA names {folder}, which lacks {missing}."
        return Path(folder)
    pytest.skip("Set MATHVIZ_REFERENCE_DATA to the folder with nist/, tables/ and expected.json.")
