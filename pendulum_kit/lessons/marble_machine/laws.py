"""The formulas that the marble machine runs on, turned from SymPy into Python functions."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import sympy as sp
from sympy.core.function import AppliedUndef

_ON_RAIL = "phi kappa v m k g"
_ON_PLATE = "p pdot c d n"
_IN_COLLISION = "m1 m2 u1 u2 e"


class Laws:
    """The machine's physics, as SymPy formulas. Symbols are matched by name.

    A rail alone needs only `rolling` and `normal`.

    Parameters
    ----------
    rolling, sliding, normal
        The acceleration along a rail of the marble and of a pendulum's bob, and the rail's push
        on the marble, in phi, kappa, v, m, k and g.
    push, stored
        A plate's force and its elastic energy, in the penetration p, its rate pdot, c, d and n.
    impulse, loss
        What passes between two bodies that collide, and the energy lost, in m1, m2, u1, u2 and e.
    """

    def __init__(
        self,
        *,
        rolling: Any,
        normal: Any,
        sliding: Any = None,
        push: Any = None,
        stored: Any = None,
        impulse: Any = None,
        loss: Any = None,
    ) -> None:
        self.rolling = _function("rolling", rolling, _ON_RAIL)
        self.sliding = _function("sliding", sliding, _ON_RAIL)
        self.normal = _function("normal", normal, _ON_RAIL, "numpy")
        self.push = _function("push", push, _ON_PLATE)
        self.stored = _function("stored", stored, _ON_PLATE, "numpy")
        spring = None if stored is None else plain(stored).diff(sp.Symbol("p"))
        self.spring = _function("stored", spring, _ON_PLATE)
        self.impulse = _function("impulse", impulse, _IN_COLLISION)
        self.loss = _function("loss", loss, _IN_COLLISION)


@cache
def textbook_laws() -> Laws:
    """Return the laws written out by hand, for the opening scene and the exercises."""
    phi, kappa, v, m, k, g = sp.symbols(_ON_RAIL)
    p, pdot, c, d, n = sp.symbols(_ON_PLATE)
    m1, m2, u1, u2, e = sp.symbols(_IN_COLLISION)
    spring, damper, reduced_mass = c * p**n, d * pdot, m1 * m2 / (m1 + m2)
    return Laws(
        rolling=-g * sp.sin(phi) / (1 + k),
        sliding=-g * sp.sin(phi),
        normal=m * (g * sp.cos(phi) + kappa * v**2),
        push=sp.Piecewise(
            (0, damper < -spring), (2 * spring, damper > spring), (spring + damper, True)
        ),
        stored=c * p ** (n + 1) / (n + 1),
        impulse=(1 + e) * reduced_mass * (u1 - u2),
        loss=(1 - e**2) * reduced_mass * (u1 - u2) ** 2 / 2,
    )


def plain(formula: Any) -> Any:
    """Put a plain symbol of the same name for each symbol and each function of time."""
    formula = sp.sympify(formula, strict=True)
    return formula.xreplace({x: sp.Symbol(x.name) for x in formula.atoms(sp.Symbol, AppliedUndef)})


def _function(law: str, formula: Any, names: str, module: str = "math") -> Callable[..., Any]:
    def missing(*_: float) -> None:
        raise ValueError(f"this machine needs one more law: give Laws a formula for {law}")

    if formula is None:
        return missing
    if not isinstance(formula, sp.Expr | int | float):
        raise ValueError(f"{law} must be one SymPy expression, got {formula!r:.80}")
    formula, arguments = plain(formula), sp.symbols(names)
    if strays := sorted(map(str, formula.free_symbols - set(arguments))):
        raise ValueError(
            f"{law} may use only {names.replace(' ', ', ')}, but it has {', '.join(strays)}. "
            "Put in a number, or solve for it first."
        )
    # SymPy 1.13 prints Max and Min with a prefix, even for the math module.
    return sp.lambdify(arguments, formula, [module, {"numpy": np}], docstring_limit=0)
