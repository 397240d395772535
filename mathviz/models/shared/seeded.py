"""The gestures of lessons whose data come from a seed. Each declares the settings for itself."""

from collections.abc import Mapping
from typing import Any, ClassVar

from .base import Model, gesture
from .settings import with_move


class Seeded(Model):
    """A model with a `seed` setting."""

    seed: Any

    @gesture
    def new_data(self) -> None:
        self.seed = (self.seed + 1) % 10**6


class SeededPoints(Seeded):
    """Its points can also be dragged, which the setting `moved` records."""

    moved: Any
    # The settings that make other points, to which the drags of these points do not belong.
    sample_settings: ClassVar[tuple[str, ...]] = ()

    def read(self, texts: Mapping[str, str]) -> list[str]:
        before = [getattr(self, name) for name in self.sample_settings]
        notices = super().read(texts)
        # Points that a lesson itself moves at the start are not drags.
        dragged = "moved" not in texts and self.moved != self.defaults.get("moved")
        if dragged and before != [getattr(self, n) for n in self.sample_settings]:
            self.moved = ()
        return notices

    @gesture
    def move_point(self, x: float, y: float, index: float) -> None:
        self.moved = with_move(self.moved, index, x, y)

    @gesture
    def new_data(self) -> None:
        super().new_data()
        self.moved = ()
