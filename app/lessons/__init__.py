"""Per lesson, one view and one Markdown text."""
