"""A tree as NumPy source and as MathML. Both are written from the tree, never from typed text."""

from collections.abc import Sequence

from .expression import Node

# A tag, and then either one text or its children.
Element = tuple[object, ...]

_SUM, _PRODUCT, _POWER, _ATOM = range(4)
_BINDS = {"+": _SUM, "-": _SUM, "negative": _SUM, "*": _PRODUCT, "/": _PRODUCT, "^": _POWER}
_NUMPY = {"ln": "log", "max": "maximum", "min": "minimum"}


def as_numpy(tree: Node, names: Sequence[str]) -> str:
    def write(part: Node, binds: int = _SUM) -> str:
        text = as_numpy(part, names)
        return f"({text})" if _BINDS.get(part.kind, _ATOM) < binds else text

    match tree:
        case Node("number", value=value):
            return repr(value).removesuffix(".0" if value < 1e4 else "")
        case Node("variable", value=index):
            return names[int(index)]
        case Node("pi" | "e"):
            return f"np.{tree.kind}"
        case Node("negative", (a,)):
            return f"-{write(a, _PRODUCT)}"
        case Node("+" | "-", (a, b)):
            return f"{write(a)} {tree.kind} {write(b, _PRODUCT)}"
        case Node("*" | "/", (a, b)):
            left = write(a, _SUM if a.kind == "negative" else _PRODUCT)
            return f"{left} {tree.kind} {write(b, _POWER)}"
        case Node("^", (a, b)) if tree.constant is not None:  # Python's integers have no limit.
            return f"float({write(a)}) ** {write(b, _POWER)}"
        case Node("^", (a, b)):
            return f"{write(a, _ATOM)} ** {write(b, _POWER)}"
        case Node("cases", (a, b, c, d)):
            return f"np.where({write(a)} >= {write(b)}, {write(c)}, {write(d)})"
    return f"np.{_NUMPY.get(tree.kind, tree.kind)}({', '.join(map(write, tree.parts))})"


def as_mathml(tree: Node, names: Sequence[str]) -> Element:
    def write(part: Node, bracketed: bool = False) -> Element:
        element = as_mathml(part, names)
        return _fenced("(", element, ")") if bracketed else element

    match tree:
        case Node("number", value=value):
            digits, _, exponent = repr(value).removesuffix(".0").partition("e")
            if not exponent:
                return "mn", digits
            power = "msup", ("mn", "10"), ("mn", str(int(exponent)).replace("-", "−"))
            return _fenced("(", ("mrow", ("mn", digits), ("mo", "×"), power), ")")
        case Node("variable", value=index):
            letter, subscript = names[int(index)][0], names[int(index)][1:]
            return ("msub", ("mi", letter), ("mn", subscript)) if subscript else ("mi", letter)
        case Node("pi" | "e"):
            return "mi", "π" if tree.kind == "pi" else "e"
        case Node("negative", (a,)):
            return "mrow", ("mo", "−"), write(a, _is_sum(a))
        case Node("+" | "-", (a, b)):
            sign = "mo", tree.kind.replace("-", "−")
            return "mrow", write(a), sign, write(b, _is_sum(b) or _first(b).kind == "negative")
        case Node("*", (a, b)):
            bracketed = _is_sum(b) or _first(b).kind == "negative"
            dot = not bracketed and _first(b).kind in ("number", "/", "cases")
            between = ("mo", "⋅") if dot else ("mtext", "\N{THIN SPACE}")
            return "mrow", write(a, a.kind in ("+", "-")), between, write(b, bracketed)
        case Node("/", (a, b)):
            return "mfrac", write(a), write(b)
        case Node("^", (a, b)):
            return "msup", write(a, a.kind in _BINDS or a.kind == "cases"), write(b)
        case Node("sqrt", (a,)):
            return "msqrt", write(a)
        case Node("abs", (a,)):
            return _fenced("|", write(a), "|")
        case Node("cases", (a, b, c, d)):
            test = ("mtext", "if\N{NO-BREAK SPACE}"), write(a), ("mo", "≥"), write(b)
            first = "mtr", ("mtd", write(c)), ("mtd", *test)
            second = "mtr", ("mtd", write(d)), ("mtd", ("mtext", "otherwise"))
            return "mrow", ("mo", "{"), ("mtable", first, second)
    arguments = [piece for part in tree.parts for piece in (("mo", ","), write(part))][1:]
    return "mrow", ("mi", tree.kind), _fenced("(", ("mrow", *arguments), ")")


def _fenced(left: str, inside: Element, right: str) -> Element:
    return "mrow", ("mo", left), inside, ("mo", right)


def _is_sum(tree: Node) -> bool:
    return _BINDS.get(tree.kind) == _SUM


def _first(tree: Node) -> Node:
    """The part that a product or a power is seen to start with."""
    if tree.kind == "*" or (tree.kind == "^" and not tree.parts[0].parts):
        return _first(tree.parts[0])
    return tree
