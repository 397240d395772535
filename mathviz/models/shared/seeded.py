"""The gestures of lessons whose data come from a seed. Each declares the settings for itself."""

from typing import Any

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

    @gesture
    def move_point(self, x: float, y: float, index: float) -> None:
        self.moved = with_move(self.moved, index, x, y)

    @gesture
    def new_data(self) -> None:
        super().new_data()
        self.moved = ()
