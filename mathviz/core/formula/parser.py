"""From typed text to a tree, by recursive descent.

sum     = product {("+" | "-") product}
product = signed {("*" | "/") signed | power}
signed  = ("+" | "-") signed | power
power   = atom ["^" signed]
atom    = number | name | function arguments | "(" sum ")" | "|" sum "|"
"""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from typing import NamedTuple, NoReturn

from .expression import PI, E, Node, apply, number

MAX_LENGTH = 200
MAX_NESTING = 20
LARGEST = 1e100
# Each family names the variables in order, as ("w1", "w2") and ("x", "y") do.
Families = Sequence[tuple[str, ...]]

_PLAIN = ("abs", "sign", "sqrt", "exp", "ln", "sin", "cos", "tan", "arctan", "sinh", "cosh", "tanh")
_FUNCTIONS = {name: name for name in (*_PLAIN, "max", "min", "log2", "log10")}
_FUNCTIONS |= {"log": "ln", "atan": "arctan"}
_BRACKETS = {"(": ")", "[": "]", "{": "}"}
_SPELLINGS = dict(zip("−–×·⋅∗÷₁₂", "--****/12", strict=True))
_SPELLINGS |= {"π": "pi", "√": "sqrt"}
_LOWERED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_HEAD = re.compile(r"\s*[^\W\d]\w*\s*(\([^()]*\)\s*)?=")
_DECIMAL = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)"


class FormulaError(ValueError):
    """Text that is no formula. The message names the place and the cause."""


class Token(NamedTuple):
    """`text` is in its standard spelling, and `place` counts characters from 1."""

    text: str
    place: int
    typed: str = ""

    @property
    def is_number(self) -> bool:
        return self.text[:1] in set("0123456789.")

    def __str__(self) -> str:
        return f"“{self.typed or self.text}” at character {self.place}"


def parse(text: str, families: Families) -> tuple[Node, tuple[str, ...]]:
    """The tree, and the family of variables that it uses."""
    if len(text) > MAX_LENGTH:
        raise FormulaError(f"it has {len(text):,} characters, and the limit is {MAX_LENGTH}.")
    parser = _Parser([*_tokens(text, families), Token("", len(text) + 1)], families)
    tree = parser.sum()
    if parser.next.text:
        parser.refuse_next()
    return tree, parser.family or families[0]


def _tokens(text: str, families: Families) -> Iterator[Token]:
    variables = [name for family in families for name in family]
    names = sorted({*_FUNCTIONS, *variables, "pi", "e"}, key=len, reverse=True)
    name = "|".join(n.replace("w1", "w_?1").replace("w2", "w_?2") for n in names)
    # Where e is the variable, 2e-1 is 2e − 1.
    numeral = _DECIMAL + ("" if "e" in variables else "(?:e[-+]?[0-9]+)?")
    pattern = re.compile(rf"{numeral}|{name}|\*\*|[-+*/^|,()\[\]{{}}π√]|⁻?[⁰¹²³⁴-⁹]+", re.A | re.I)
    plain = "".join(c if c in "π√" else _SPELLINGS.get(c, c) for c in text)
    at = head.end() if (head := _HEAD.match(text)) else 0
    while at < len(text):
        if text[at].isspace():
            at += 1
            continue
        if not (found := pattern.match(plain, at)):
            word = next((w for w in re.finditer("[A-Za-z]+", text) if w.start() <= at < w.end()), 0)
            if isinstance(word, re.Match):
                known = " and ".join(families[0])
                token = Token(word[0], word.start() + 1)
                raise FormulaError(f"{token} is no known name. Write it in terms of {known}.")
            shown = text[at] if text[at].isprintable() else f"U+{ord(text[at]):04X}"
            raise FormulaError(f"{Token(shown, at + 1)} has no meaning in a formula.")
        typed, spelled = text[at : found.end()], found[0].lower().replace("_", "")
        if (lowered := spelled.translate(_LOWERED)) != spelled:
            yield from (Token(part, at + 1, typed) for part in ("^", *re.findall("-|.+", lowered)))
        elif spelled.endswith(".") and text[found.end() : found.end() + 1] == ".":
            raise FormulaError(f"{Token(typed + '.', at + 1)} has two decimal points.")
        else:
            yield Token("^" if spelled == "**" else _SPELLINGS.get(spelled, spelled), at + 1, typed)
        at = found.end()


class _Parser:
    def __init__(self, tokens: list[Token], families: Families) -> None:
        self.tokens, self.families = tokens, families
        self.at = self.nesting = 0
        self.family: tuple[str, ...] = ()
        self.in_bars = False

    @property
    def next(self) -> Token:
        return self.tokens[self.at]

    def take(self, *texts: str) -> Token | None:
        if (token := self.next).text not in texts:
            return None
        self.at += 1
        return token

    def sum(self) -> Node:
        tree = self.product()
        while sign := self.take("+", "-"):
            tree = _checked(sign, sign.text, tree, self.product())
        return tree

    def product(self) -> Node:
        tree = self.signed()
        while True:
            if sign := self.take("*", "/"):
                tree = _checked(sign, sign.text, tree, self.signed())
            elif self.factor_follows():
                tree = _checked(self.next, "*", tree, self.power())
            else:
                return tree

    def factor_follows(self) -> bool:
        text = self.next.text
        return text[:1].isalpha() or text in _BRACKETS or (text == "|" and not self.in_bars)

    def signed(self) -> Node:
        if sign := self.take("+", "-"):
            tree = self.nested(self.signed)
            return apply("negative", tree) if sign.text == "-" else tree
        return self.power()

    def power(self) -> Node:
        tree = self.atom()
        if sign := self.take("^"):
            return _checked(sign, "^", tree, self.nested(self.signed))
        return tree

    def atom(self) -> Node:
        token = self.next
        if not (token.is_number or token.text == "|" or self.factor_follows()):
            if token.text:
                raise FormulaError(f"a number or a name is missing before {token}.")
            if self.at == 0:
                raise FormulaError("there is nothing after the “=”.")
            raise FormulaError(f"something is missing after {self.tokens[self.at - 1]}.")
        self.at += 1
        if token.is_number:
            if float(token.text) > LARGEST:
                raise FormulaError(f"{token} is too large. The limit is 10¹⁰⁰.")
            return number(float(token.text))
        if token.text in _BRACKETS:
            return self.enclosed(token, commas=False)[0]
        if token.text == "|":
            return apply("abs", *self.enclosed(token, commas=False))
        if token.text in _FUNCTIONS:
            return self.nested(lambda: self.call(token))
        return self.name(token)

    def name(self, token: Token) -> Node:
        family = next((names for names in self.families if token.text in names), None)
        if family is None:
            return PI if token.text == "pi" else E
        if self.family not in ((), family):
            raise FormulaError(f"{token} does not go with {' and '.join(self.family)}.")
        self.family = family
        return Node("variable", value=family.index(token.text))

    def enclosed(self, opening: Token, commas: bool) -> list[Node]:
        outside, self.in_bars = self.in_bars, opening.text == "|"
        trees = [self.nested(self.sum)]
        while commas and self.take(","):
            trees.append(self.nested(self.sum))
        if not self.take(_BRACKETS.get(opening.text, "|")):
            if not self.next.text:
                raise FormulaError(f"{opening} is never closed.")
            self.refuse_next()
        self.in_bars = outside
        return trees

    def call(self, token: Token) -> Node:
        """Also sin²(w), and sin 3w without brackets."""
        kind = _FUNCTIONS[token.text]
        exponent = self.take("^") and self.next
        if exponent:
            if not exponent.is_number:
                raise FormulaError(f"write the power of {token} after its brackets.")
            self.at += 1
        if opening := self.take(*_BRACKETS):
            parts = self.enclosed(opening, commas=kind in ("max", "min"))
        else:
            parts = [self.signed()]
            while self.next.text[:1].isalpha() and self.next.text not in _FUNCTIONS:
                parts = [_checked(self.next, "*", parts[0], self.power())]
        if kind in ("max", "min"):
            if len(parts) < 2:
                raise FormulaError(f"{token} needs two values, as in {kind}(0, 1).")
            tree = reduce(lambda a, b: apply(kind, a, b), parts)
        elif kind.startswith("log"):
            tree = apply("/", _checked(token, "ln", *parts), apply("ln", number(int(kind[3:]))))
        else:
            tree = _checked(token, kind, *parts)
        return _checked(token, "^", tree, number(float(exponent.text))) if exponent else tree

    def nested[T](self, rule: Callable[[], T]) -> T:
        self.nesting += 1
        if self.nesting > MAX_NESTING:
            raise FormulaError(
                f"at character {self.next.place} it is nested more than {MAX_NESTING} deep."
            )
        result = rule()
        self.nesting -= 1
        return result

    def refuse_next(self) -> NoReturn:
        token = self.next
        if token.is_number:
            raise FormulaError(f"a sign such as + or × is missing before {token}.")
        if token.text == ",":
            raise FormulaError(f"{token} belongs only in max and min. Write decimals as 0.5.")
        raise FormulaError(f"{token} has no partner.")


def _checked(token: Token, kind: str, *parts: Node) -> Node:
    """The operation, unless it can be seen at once to have no value."""
    tree = apply(kind, *parts)
    if kind == "/" and parts[1].constant == 0:
        raise FormulaError(f"{token} divides by 0.")
    if any(abs(part.constant or 0) > LARGEST for part in (tree, *parts)):
        raise FormulaError(f"{token} gives a number that is too large. The limit is 10¹⁰⁰.")
    if math.isnan(tree.constant or 0):
        raise FormulaError(f"{token} gives no real number.")
    return tree
