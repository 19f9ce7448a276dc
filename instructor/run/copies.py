"""Copy what our cells give, so that a student who changes it cannot change what a test computes."""

import copy
import functools
from contextlib import suppress
from types import FunctionType
from typing import Any

import sympy as sp

Namespace = dict[str, Any]

sp.Basic.__deepcopy__ = lambda self, memo: self  # A formula never changes, and is slow to rebuild.


def copies(values: Namespace, *, moving: tuple[Namespace, Namespace] | None = None) -> Namespace:
    """Copy each value. A function whose globals are the first of `moving` gets the second."""
    copied = dict(values)
    for name, value in values.items():
        if isinstance(value, FunctionType) and moving and value.__globals__ is moving[0]:
            moved = FunctionType(value.__code__, moving[1], None, None, value.__closure__)
            moved.__defaults__, moved.__kwdefaults__ = value.__defaults__, value.__kwdefaults__
            copied[name] = functools.update_wrapper(moved, value)
        # SymPy knows its frames and points by identity, so a copy would match no answer.
        elif "sympy.physics" not in str(type(value)):
            with suppress(Exception):  # A module, a widget or an open file has no copy.
                copied[name] = copy.deepcopy(value)
    return copied
