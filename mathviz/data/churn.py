"""Customers who churned, labeled 1, or stayed, labeled 0."""

import numpy as np

from mathviz.core.arrays import Array

REAL = ("months since last purchase", "monthly bill, $", "years as a customer")
NAMES = (*REAL, *(f"noise {k}" for k in range(1, 18)))
HELD_OUT = 1000


def customers(n: int, base_rate: float, gap: float, seed: list[int]) -> tuple[Array, Array]:
    """Twenty features (n, 20), of which only the first three tell the classes apart, and labels."""
    y = (np.arange(n) < round(base_rate * n)).astype(float)
    X = np.random.default_rng(seed).normal(size=(n, 20))
    X[:, :3] += np.outer(y - 0.5, gap * np.array([1, 0.6, -0.5]))
    X[:, :3] = np.clip(0.5 + X[:, :3] / (gap + 5), 0, 1) * [12, 100, 10]
    return X.round(2), y


def split_rows(y: Array, most: int = 4000) -> tuple[np.ndarray, np.ndarray]:
    """Row numbers to train on and to hold out: a quarter of each class, among `most` rows or so."""
    order = np.random.default_rng(0).permutation(len(y))
    classes = [order[y[order] == label] for label in (0, 1)]
    classes = [rows[: max(round(len(rows) * most / len(y)), 2)] for rows in classes]
    train = np.concatenate([np.delete(rows, np.s_[1::4]) for rows in classes])
    return np.sort(train), np.sort(np.concatenate([rows[1::4] for rows in classes]))
