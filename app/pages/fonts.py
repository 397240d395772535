"""Web fonts, cut down to the characters that the pages use."""

from functools import cache
from importlib.metadata import distribution
from io import BytesIO

from fontTools.subset import Options, Subsetter, parse_unicodes
from fontTools.ttLib import TTFont

# Latin, accents, Greek, punctuation, sub- and superscripts, arrows, operators.
_COMMON = "20-7e,a0-ff,177,302,304,391-3c9,2010-2026,2032,2039-203a,2190-2193,2202-2265,22c5,22a4"
_SCRIPTS = "1d40,1d62,2070-209c,2c7c,2713,2717"
_MATH_ITALICS = "1d434-1d467,1d6e2-1d71b,210e"


@cache
def text_font() -> bytes:
    path = "fontpkg_inter/files/Inter[opsz,wght].ttf"
    return _subset("fontpkg-inter", path, f"{_COMMON},{_SCRIPTS}")


@cache
def math_font() -> bytes:
    path = "ziamath/fonts/STIXTwoMath-Regular.ttf"
    return _subset("ziamath", path, f"{_COMMON},{_SCRIPTS},{_MATH_ITALICS}")


def _subset(package: str, path: str, characters: str) -> bytes:
    source = BytesIO(distribution(package).locate_file(path).read_bytes())  # type: ignore[attr-defined]
    font = TTFont(source, lazy=True, recalcBBoxes=False, recalcTimestamp=False)
    features = ["kern", "mark", "tnum", "ssty"]
    # The names hold the font's license, and pruning them takes a third of the time.
    subsetter = Subsetter(Options(layout_features=features, name_IDs=["*"], hinting=False))
    subsetter.populate(unicodes=parse_unicodes(characters))
    subsetter.subset(font)
    _steady_digits_only(font)
    font.flavor = "woff"
    font.save(result := BytesIO())
    return result.getvalue()


def _steady_digits_only(font: TTFont) -> None:
    """Inter's tabular figures also widen hyphens and brackets, which would open gaps in words."""
    digits = {font.getBestCmap()[ord(digit)] for digit in "0123456789"}
    layout = font["GSUB"].table
    for record in layout.FeatureList.FeatureRecord:
        for index in record.Feature.LookupListIndex if record.FeatureTag == "tnum" else ():
            for swaps in layout.LookupList.Lookup[index].SubTable:
                swaps.mapping = {old: new for old, new in swaps.mapping.items() if old in digits}
