"""Refuse equations that do not fix the motion, and say what is wrong with them."""

import math
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np

from ..motion import SolverError
from ..solve.integrator import why_no_value
from . import linear
from .compiling import NO_VALUE

if TYPE_CHECKING:
    from .model import Model


def require_every_column(model: "Model", mass: Any) -> None:
    for column, symbol in enumerate(model.variables.solved):
        if all(entry == 0 for entry in mass.col(column)):
            written = model.variables.originals[symbol]
            if symbol in model.variables.unknowns:
                raise ValueError(f"No equation holds the unknown {written.name}.")
            name = written.expr.name
            if written.derivative_count == 1:
                raise ValueError(f"No equation holds the rate of {name}, which is a state.")
            raise ValueError(
                f"No equation holds the acceleration of {name}. If its equation is of the "
                f"first order, list {name} under states, not under coordinates."
            )


def require_independence(model: "Model") -> None:
    """Try the mass matrix at a few arbitrary values, which is far quicker than simplifying."""
    random, verdicts = np.random.default_rng(0), []
    for _ in range(8):
        parameters = random.uniform(0.5, 2, len(model.parameters)).tolist()
        modes = random.choice([-1.0, 1.0], len(model.switches)).tolist()
        t, *y = random.uniform(0.1, 1, 1 + model.size).tolist()
        with suppress(*NO_VALUE, NameError):
            verdicts.append(linear.is_singular(model.mass(model.settings(parameters, modes), t, y)))
    if verdicts and all(verdicts):
        raise ValueError(
            "The equations are not independent: their mass matrix is singular, so they do "
            "not fix every acceleration. Look for one that repeats or combines the others."
        )


def checked_derivative(
    model: "Model", parameters: list[float], t: float, y: list[float]
) -> list[float]:
    """Evaluate the equations once, and explain a state in which they have no answer."""
    try:
        settings = model.settings(parameters, model.sides(parameters, t, y))
        if not linear.is_singular(model.mass(settings, t, y)):
            rates = [float(rate) for rate in model.derivative(settings, t, y)]
            if all(map(math.isfinite, rates)):
                return rates
            raise OverflowError
        cause = (
            "do not fix every acceleration",
            "Their mass matrix is singular: look for a mass or length that is zero"
            + ", or a pose in which the constraints lock or coincide" * model.is_constrained,
        )
    except ZeroDivisionError:
        cause = (
            "divide by zero",
            "Multiply each equation through by its denominator, or start from other values",
        )
    except NO_VALUE as error:
        cause = "have no real value", f"Here {why_no_value(error)}"
    except NameError as error:
        raise ValueError(
            f"The equations use {error.name}, which cannot be evaluated as a number. "
            "Write it with elementary functions or Piecewise."
        ) from None
    where = ", ".join(f"{name} = {x:g}" for name, x in zip(model.names, y, strict=False))
    raise SolverError(
        f"The equations {cause[0]} at t = {t:g}, {where}. {cause[1]}.",
        None,
        "singular" if "fix" in cause[0] else "no-value",
    )
