"""Logs: one line an event, with nothing of a visitor's in it."""

import logging
import traceback
from pathlib import Path


class OneLine(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        # Libraries fill addresses and requests into their messages, so theirs stay unfilled.
        ours = record.name.startswith("mathviz")
        # Their further lines hold objects' descriptions.
        theirs = f"{record.name}: {record.msg}".partition("\n")[0]
        words = record.getMessage() if ours else theirs
        if record.exc_info and record.exc_info[0]:  # The exception's text might quote a table.
            calls = traceback.extract_tb(record.exc_info[2])[-4:]
            where = " < ".join(f"{Path(c.filename).name}:{c.lineno}" for c in reversed(calls))
            words += f": {record.exc_info[0].__name__} at {where}"
        return f"{self.formatTime(record)} {record.levelname} {' '.join(words.split())}"


def _is_news(record: logging.LogRecord) -> bool:
    """Work is cancelled only when the server stops, which is no fault."""
    from asyncio import CancelledError  # too slow an import for --help

    return not (record.exc_info and isinstance(record.exc_info[1], CancelledError))


def start_logging() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(OneLine())
    handler.addFilter(_is_news)
    logging.basicConfig(handlers=[handler])
    logging.disable(logging.DEBUG)
    logging.captureWarnings(True)
    logging.getLogger("mathviz").setLevel(logging.INFO)
