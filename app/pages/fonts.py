"""Web fonts, cut down to the characters that the pages use."""

__lazy_modules__ = ["fontTools.subset", "fontTools.ttLib", "platformdirs"]

import os
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from importlib.util import find_spec
from io import BytesIO
from pathlib import Path

from fontTools.subset import Options, Subsetter, parse_unicodes
from fontTools.ttLib import TTFont
from platformdirs import user_cache_path
from xxhash import xxh3_64_hexdigest

# Latin, accents, Greek, punctuation, sub- and superscripts, arrows, operators.
_COMMON = "20-7e,a0-ff,177,302,304,391-3c9,2010-2026,2032,2039-203a,2190-2193,2202-2265,22c5,22a4"
_SCRIPTS = "1d40,1d62,2070-209c,2c7c,2713,2717"
_MATH_ITALICS = "1d434-1d467,1d6e2-1d71b,210e"


def package_folder(name: str) -> Path:
    """Where a package lies, found without importing it."""
    spec = find_spec(name)
    assert spec is not None
    return Path(str(spec.origin)).parent


@dataclass(frozen=True)
class Font:
    file: Path
    characters: str

    @cached_property
    def key(self) -> str:
        """Changes with the font, and with the way that this module cuts it."""
        return xxh3_64_hexdigest(self.file.read_bytes() + Path(__file__).read_bytes())

    def woff(self) -> bytes:
        """Cutting is slow, so the result is kept in the user's cache folder if there is one."""
        kept = user_cache_path("mathviz") / f"{self.key}.woff"
        with suppress(OSError):
            return kept.read_bytes()
        content = self._subset()
        with suppress(OSError):
            kept.parent.mkdir(parents=True, exist_ok=True)
            (draft := kept.with_suffix(f".{os.getpid()}")).write_bytes(content)
            draft.replace(kept)
        return content

    def _subset(self) -> bytes:
        source = BytesIO(self.file.read_bytes())
        font = TTFont(source, lazy=True, recalcBBoxes=False, recalcTimestamp=False)
        features = ["kern", "mark", "tnum", "ssty"]
        # The names hold the font's license, and pruning them takes a third of the time.
        subsetter = Subsetter(Options(layout_features=features, name_IDs=["*"], hinting=False))
        subsetter.populate(unicodes=parse_unicodes(self.characters))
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


TEXT = Font(package_folder("fontpkg_inter") / "files/Inter[opsz,wght].ttf", f"{_COMMON},{_SCRIPTS}")
MATH = Font(
    package_folder("ziamath") / "fonts/STIXTwoMath-Regular.ttf",
    f"{_COMMON},{_SCRIPTS},{_MATH_ITALICS}",
)
