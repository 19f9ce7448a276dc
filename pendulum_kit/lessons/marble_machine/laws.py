"""The formulas that the marble machine runs on, as the page derives them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef
from sympy.logic.boolalg import Boolean

from pendulum_kit import Formulas

_SYMBOLS = {
    **dict.fromkeys(["rolling", "sliding", "normal"], "phi kappa v m k g"),
    "leaves": "N phi kappa v m k g",
    "flight": "x y vx vy m g",
    **dict.fromkeys(["push", "stored"], "p pdot c d n"),
    **dict.fromkeys(["impulse", "loss"], "m1 m2 u1 u2 e"),
}


@dataclass(frozen=True, kw_only=True)
class Laws:
    """The machine's physics, as SymPy formulas. Symbols are matched by name.

    A rail alone needs only `rolling` and `normal`.

    Parameters
    ----------
    rolling, sliding, normal
        The acceleration along a rail of the marble and of a pendulum's bob, and the rail's push
        on the marble, in phi, kappa, v, m, k and g.
    leaves
        When the marble leaves the rail: a condition on the same symbols and N, or False for never.
    flight
        The two parts of the marble's acceleration in the air, in x, y, vx, vy, m and g.
    push, stored
        A plate's force and its elastic energy, in the penetration p, its rate pdot, c, d and n.
    impulse, loss
        What passes between two bodies that collide, and the energy lost, in m1, m2, u1, u2 and e.
    """

    rolling: Any
    normal: Any
    leaves: Any = sp.Symbol("N") < 0
    flight: Any = (0, -sp.Symbol("g"))
    sliding: Any = None
    push: Any = None
    stored: Any = None
    impulse: Any = None
    loss: Any = None

    def __post_init__(self) -> None:
        for law in _SYMBOLS:
            if getattr(self, law) is not None:
                object.__setattr__(self, law, _checked(law, getattr(self, law)))

    def apply(self, law: str, **values: Any) -> Any:
        """Return a law with these formulas in place of its symbols."""
        if (formula := getattr(self, law)) is None:
            raise ValueError(f"This machine needs one more law: give Laws a formula for {law}.")
        return formula.xreplace({sp.Symbol(name): sp.S(value) for name, value in values.items()})

    @cached_property
    def contact(self) -> Callable[..., list[float]]:
        """A plate's push, its spring's part and its energy, from p, pdot, c, d and n."""
        energy = self.apply("stored")
        laws = Formulas(push=self.apply("push"), spring=energy.diff(sp.Symbol("p")), energy=energy)
        return laws.function(*_SYMBOLS["push"].split())

    @cached_property
    def collision(self) -> Callable[..., list[float]]:
        """The impulse and the energy lost, from m1, m2, u1, u2 and e."""
        laws = Formulas(impulse=self.apply("impulse"), loss=self.apply("loss"))
        return laws.function(*_SYMBOLS["impulse"].split())


def _checked(law: str, formula: Any) -> Any:
    """Return a law in plain symbols, whatever their assumptions, or say what is wrong with it."""
    if law == "leaves":
        is_right, kind = isinstance(formula, Boolean) or formula is False, "a condition, as N < 0"
    elif law == "flight":
        is_right = (
            isinstance(formula, sp.MatrixBase | sp.Tuple | list | tuple) and len(formula) == 2
        )
        kind, formula = "two accelerations, x and y", sp.Tuple(*formula) if is_right else formula
    else:
        is_right, kind = isinstance(formula, sp.Expr | int | float), "one SymPy expression"
    if not is_right or (law == "leaves" and isinstance(formula, sp.Symbol)):
        raise ValueError(f"{law} must be {kind}, got {formula!r:.80}")
    formula, names = sp.S(formula), _SYMBOLS[law].split()
    plain = {x: sp.Symbol(x.name) for x in formula.atoms(sp.Symbol, AppliedUndef)}
    formula = formula.xreplace(plain)
    if strays := sorted({symbol.name for symbol in formula.free_symbols} - set(names)):
        raise ValueError(
            f"{law} may use only {', '.join(names)}, but it has {', '.join(strays)}. "
            "Put in a number, or solve for it first."
        )
    return formula


@cache
def textbook_laws() -> Laws:
    """Return the laws written out by hand, for the opening scene and the exercises."""
    phi, kappa, v, m, k, g = sp.symbols(_SYMBOLS["rolling"])
    p, pdot, c, d, n = sp.symbols(_SYMBOLS["push"])
    m1, m2, u1, u2, e = sp.symbols(_SYMBOLS["impulse"])
    spring, reduced_mass = c * p**n, m1 * m2 / (m1 + m2)
    return Laws(
        rolling=-g * sp.sin(phi) / (1 + k),
        sliding=-g * sp.sin(phi),
        normal=m * (g * sp.cos(phi) + kappa * v**2),
        push=spring + sp.Min(sp.Max(d * pdot, -spring), spring),
        stored=c * p ** (n + 1) / (n + 1),
        impulse=reduced_mass * (1 + e) * (u1 - u2),
        loss=-reduced_mass * (e - 1) * (e + 1) * (u1 - u2) ** 2 / 2,
    )
