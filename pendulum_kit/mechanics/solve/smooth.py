"""Solve runs that have no switch and no event by odeint: one, or many side by side."""

import numpy as np

from ..equations.compiling import Array
from ..equations.forms import stacked
from . import accuracy
from .integrator import solve_in_frames
from .limits import Limits, Trouble
from .mode import Mode
from .record import Layout, Record, Segment
from .run import Run
from .start import Start

_FEW = 16  # Below this many runs, plain floats are quicker than arrays.


def solve(layout: Layout, starts: list[Start], limits: Limits, sizes: Array) -> list[Record]:
    """Solve by odeint if it can. A run that is not smooth, or is in trouble, is stepped."""
    quick = _together(layout, starts, limits, sizes) if layout.is_smooth else []
    if quick and (len(quick) > 1 or getattr(quick[0].trouble, "reason", "") in ("", "work-limit")):
        return quick
    stepped = Run(layout, starts[0].parameters, limits).record(starts[0].y, sizes[0])
    # The last steps before a blow-up are far from the truth, so whole frames are better.
    if quick and stepped.trouble and stepped.trouble.reason != "singular":
        quick[0].trouble, end = stepped.trouble, quick[0].times[-1]
        if end > limits.start and abs(stepped.times[-1] - end) < 2 * limits.frame:
            return quick
    return [stepped]


def _together(layout: Layout, starts: list[Start], limits: Limits, sizes: Array) -> list[Record]:
    """Solve a smooth model for each of several starts, with the same steps and times."""
    (model,), count = layout.models.values(), len(starts)
    modes = [Mode(model, model.constants(start.parameters, limits.span)) for start in starts]
    problems = list(map(accuracy.problem, modes, [limits] * count, sizes))
    size, law = model.size, model.compiled(model.right_side, arrays=count >= _FEW)
    spans = [(mode.settings, slice(i * size, (i + 1) * size)) for i, mode in enumerate(modes)]
    columns = list(np.transpose([mode.settings for mode in modes]))

    def one_after_another(t: float, y: list[float]) -> list[float]:
        rates = []
        for settings, span in spans:
            rates += law(settings, t, y[span])
        return rates

    def all_at_once(t: float, y: list[float]) -> list[float]:
        states = np.array(y).reshape(count, size).T
        return stacked(law(columns, t, states), (count,)).T.ravel().tolist()

    whole = problems[0]
    if count > 1:
        rtol, atol, is_position = np.hstack([(p.rtol, p.atol, p.is_position) for p in problems])
        whole = whole._replace(
            derivative=one_after_another if count < _FEW else all_at_once,
            rtol=rtol, atol=atol, is_position=is_position, band=size - 1,
        )  # fmt: skip
    with np.errstate(all="ignore"):
        times, states, work, trouble, _ = solve_in_frames(whole, [s.y for s in starts], limits)
    each = zip(modes, problems, states.reshape(count, size, -1), strict=True)
    segments = [Segment("", mode, problem, times, y) for mode, problem, y in each]
    if any(model.constraints.may_coincide(s.mode.settings, times, s.states) for s in segments):
        trouble = Trouble("singular")
    return [Record(layout, [segment], limits, (), work, trouble) for segment in segments]
