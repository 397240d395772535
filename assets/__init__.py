"""Browser scripts, styles and templates."""
