"""The colors of plots and pages, by what they mean."""

# Role: (light, dark).
COLORS = {
    "surface": ("#ffffff", "#14181f"),
    "card": ("#f4f6fa", "#1e2530"),
    "rule": ("#d8dde5", "#364050"),
    "muted": ("#586578", "#a0adbf"),
    "ink": ("#1c2430", "#e9edf3"),
    "bowl": ("#6288b8", "#5f8cc7"),
    "contour": ("#41699f", "#86aee3"),
    "shadow": ("#3a66a6", "#16294a"),  # the two ends of a lit surface's shades
    "highlight": ("#e9f1fc", "#6f9bd6"),
    "run": ("#c53e08", "#ff8a50"),  # what the learner moves
    "danger": ("#f1b0b0", "#7d3a3f"),
    "kept": ("#66748a", "#97a5ba"),
    "second": ("#1565c0", "#6cb2ff"),  # second, third and fourth of things compared
    "third": ("#7a6000", "#e3c64f"),
    "fourth": ("#b3195f", "#ff8fbf"),
    "lasso": ("#862e9c", "#dc9cf0"),
    "ridge": ("#087a57", "#4fd6a6"),
    "net": ("#2b4fa8", "#9db4ff"),  # elastic net
}


def stylesheet() -> str:
    """The same colors for the page: a variable and a text class for each role."""
    light = "".join(f"--{role}:{pair[0]};" for role, pair in COLORS.items())
    dark = "".join(f"--{role}:{pair[1]};" for role, pair in COLORS.items())
    classes = "".join(f".in-{role}{{color:var(--{role})}}" for role in COLORS)
    return f":root{{{light}}}:root[data-theme=dark]{{{dark}color-scheme:dark}}{classes}"
