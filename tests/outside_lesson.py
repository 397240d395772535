"""The lesson that docs/adding-a-lesson.md builds."""

import re
from pathlib import Path

PAGE = Path(__file__).parents[1] / "docs/adding-a-lesson.md"


def write_lesson(folder):
    pattern = r"^`(\w+\.\w+)` [^\n]*:\n\n(`{3,})\w+\n(.*?)^\2$"
    folder.mkdir(exist_ok=True)
    for name, _, text in re.findall(pattern, PAGE.read_text("utf-8"), re.M | re.S):
        (folder / name).write_text(text, "utf-8")
    return folder
