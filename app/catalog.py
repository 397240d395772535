"""The lessons that mathviz comes with."""

from importlib import import_module

from .engine.catalog import Catalog

# Each name is a folder in lessons/.
_COURSE = {
    "Start here": ["linear_regression"],
    "Probability": ["distributions", "bayes"],
    "Linear algebra": ["dot_product", "least_squares"],
    "Descent": ["slope", "loss_bowl", "valley", "gradient", "learning_rate", "optimizers"],
    "Losses": ["regression_loss", "classification_loss", "logistic_regression"],
    "Regularization": ["overfitting", "l1_l2", "paths", "collinearity", "priors"],
    "Putting it together": ["workbench"],
}

LESSONS = Catalog(
    {
        part: [import_module(f".lessons.{name}.view", __package__).LESSON for name in names]
        for part, names in _COURSE.items()
    }
)
