"""Rewrites the tables of keys in docs/links.md from the models' declarations."""

from pathlib import Path

from mathviz.app.catalog import LESSONS

PAGE = Path(__file__).parents[1] / "docs/links.md"
MARKER = "<!-- The tables below come from: uv run python -m tools.link_keys -->\n"


def tables() -> str:
    lines = []
    for slug, lesson in LESSONS.items():
        state = lesson.model().state
        lines += [
            "",
            f"### /{slug}",
            "",
            "| key | default | values | meaning |",
            "|---|---|---|---|",
        ]
        for name, setting in lesson.model.settings().items():
            default = f"`{text}`" if (text := setting.spell(state[name])) else "none"
            meaning = setting.doc.replace("|", r"\|")
            lines.append(f"| `{name}` | {default} | {setting.expects} | {meaning} |")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(PAGE.read_text("utf-8").split(MARKER)[0] + MARKER + tables(), "utf-8")
