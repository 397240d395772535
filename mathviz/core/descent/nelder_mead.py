"""Minimization without a gradient, for a function of two numbers that may have kinks or gaps."""

from collections.abc import Callable


def nelder_mead(cost: Callable[[complex], float], start: complex, size: float) -> complex:
    """The simplex method of Nelder and Mead (1965). A point of the plane is a complex number."""
    corners = [(cost(z), z) for z in (start, start + size, start + size * 1j)]
    for _ in range(200):
        corners.sort(key=lambda corner: corner[0])
        (lowest, best), (second, good), (highest, worst) = corners
        if max(abs(good - best), abs(worst - best)) < 1e-8:
            break
        middle = (best + good) / 2
        mirrored = cost(z := 2 * middle - worst), z
        if mirrored[0] < lowest:
            stretched = cost(z := 3 * middle - 2 * worst), z
            corners[2] = stretched if stretched[0] < mirrored[0] else mirrored
        elif mirrored[0] < second:
            corners[2] = mirrored
        elif (value := cost(z := (middle + (z if mirrored[0] < highest else worst)) / 2)) < min(
            highest, mirrored[0]
        ):
            corners[2] = value, z
        else:
            corners[1:] = [(cost(z), z) for z in (middle, (best + worst) / 2)]
    return min(corners, key=lambda corner: corner[0])[1]
