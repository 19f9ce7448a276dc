"""Solve until something happens, carry out the events, and solve on."""

from collections import deque
from collections.abc import Mapping

import numpy as np
import sympy as sp

from ..equations.compiling import NO_VALUE, Array
from ..equations.model import Kind
from ..equations.transition import Transition
from . import accuracy, stepper
from .instant import Instant
from .integrator import Problem, Solution
from .limits import Limits, Trouble, as_trouble
from .mode import Mode
from .record import Layout, Record, Segment
from .walls import ONE_EVENT_A_WALL, Walls

_WORK_PER_RESTART = 100  # An instant takes about as long as this many evaluations.
_MOST_AT_ONCE = 1000  # events at one instant. A body that jams in a narrow wedge makes hundreds.
_CHATTER = 1000  # segments
_DRIFT = 100  # tolerances by which a constraint may have been left, between two events
_ENDLESS = f"events keep setting each other off, with no time passing. {ONE_EVENT_A_WALL}"
_CHATTERING = (
    "the equations keep switching to and fro while the motion has all but stopped. End the run "
    "there with an event, as in pk.Event(when=energy < 1e-9, stop=True)"
)


class Run:
    """The loop over a run's segments, and the events between them. It starts in the first phase."""

    def __init__(self, layout: Layout, values: Mapping[str, float], limits: Limits) -> None:
        self._layout, self._values, self._limits = layout, values, limits
        self._segments: list[Segment] = []
        self._events: list[tuple[str, int, int]] = []  # a name, and the segments on either side
        self._totals: dict[str, float] = {}  # the integrals, which outlive their phases
        self._just_left: set[str] = set()  # the phases that were left at this instant
        self._work, self._has_stopped = 0, False

    def record(self, start: list[float], sizes: Array) -> Record:
        limits, trouble, ends = self._limits, None, deque[float](maxlen=_CHATTER)
        self._sizes = sizes.copy()
        try:
            self._enter(next(iter(self._layout.models)), limits.start, start)
            self._note()
            self._carry_out(self._begin(set(), at_start=True))
            while not self._has_stopped and self._advance():
                ends.append(self._now.t)
                if self._work >= limits.work:
                    raise Trouble("work-limit")
                if _is_chattering(ends, limits):
                    raise Trouble("switching", _CHATTERING)
        except (Trouble, *NO_VALUE) as error:
            trouble = as_trouble(error)
        self._note()
        return Record(self._layout, self._segments, limits, self._events, self._work, trouble)

    def _enter(self, phase: str, t: float, y: list[float]) -> None:
        model = self._layout.models[phase]
        self._phase, self._transitions = phase, self._layout.transitions[phase]
        self._walls = Walls(self._transitions)
        mode = Mode(model, model.settings(model.constants(self._values, self._limits.span), t, y))
        self._now = Instant(mode, t, y, self._problem(mode, np.array([y]).T), self._limits)

    def _problem(self, mode: Mode, states: Array) -> Problem:
        """Return the tolerances. They grow with a large motion, but resolve every threshold."""
        model, rows = mode.model, self._layout.rows[self._phase]
        reached = accuracy.SMALL * np.abs(states[: len(rows)]).max(axis=1)
        rates = np.flatnonzero(model.kinds == Kind.RATE)  # One that is still 0 will grow.
        least = reached[rates - 1] * (reached[rates - 1] > 1) / self._limits.span
        reached[rates] = np.maximum(reached[rates], least)
        reached *= (model.kinds != Kind.STATE) & bool(model.switches)
        self._sizes[rows] = sizes = np.maximum(self._sizes[rows], reached)
        for _, row, level, slope in model.thresholds(mode.settings):
            if level and slope:
                sizes[row] = min(sizes[row], 1e4 * level / slope)
        return accuracy.problem(mode, self._limits, sizes)

    def _note(self) -> int:
        """Add a segment of no length for the present state, and return its number."""
        now, state = self._now, np.array([self._now.y]).T
        self._segments.append(Segment(self._phase, now.mode, now.problem, [now.t], state))
        return len(self._segments) - 1

    def _advance(self) -> bool:
        """Solve one segment, deal with the instant at its end, and say whether the run goes on."""
        now, limits = self._now, self._limits._replace(work=self._limits.work - self._work)
        mode, problem = now.mode, now.problem._replace(derivative=now.mode.derivative)
        with stepper.ONE_AT_A_TIME:
            found, crossing = stepper.follow(problem, now.watch(), now.t, now.y, limits)
        if now.model.is_constrained:
            found = _until_singular(mode, found)
        self._segments.append(Segment(self._phase, mode, problem, found.times, found.states))
        self._work += found.work + _WORK_PER_RESTART * bool(crossing)
        t, y = float(found.times[-1]), found.states[:, -1].tolist()
        if t > now.t * (1 + 1e-13):
            self._just_left = set()
        now.t, now.y = t, y
        if found.trouble:
            raise found.trouble
        if not crossing:
            return False
        if accuracy.SMALL * np.abs(found.states).max() > min(1, *self._sizes.tolist()):
            problem = self._problem(mode, found.states)
        self._walls.homes |= {index: side for index, side in enumerate(mode.sides) if side}
        self._now = now = Instant(mode, t, y, problem, limits)
        now.arrive(crossing)
        now.strike()
        if now.model.is_constrained:
            now.y = now.at_rest(self._on_constraints(now.y, "a switch there"))
        self._carry_out(self._newly_due([]))
        return True

    def _begin(self, were_true: set[sp.Basic], *, at_start: bool = False) -> list[int]:
        """Find which way a phase sets off, and return the events that fire at once."""
        now, model = self._now, self._now.model
        now.settle()
        if at_start:
            now.strike(at_start=True)
        now.passed = set(now.near)
        self._truths, earlier = now.truths(), now.truths({i: -now.mode.sides[i] for i in now.near})
        on_surfaces = now.truths(dict.fromkeys(now.near, 0.0))
        ticks = now.truths({i: 0.0 for i in now.near if model.switches[i].is_clock and at_start})
        self._walls.check_start(now, self._truths, warn=at_start)
        due = []
        for index, (event, holds) in enumerate(zip(model.events, self._truths, strict=True)):
            if event.go_to and model.conditions[index].has(sp.Eq):
                # A block that has just slipped still has no speed, but must not stick again.
                fires = on_surfaces[index] and event.go_to not in self._just_left
            elif event.stop or event.go_to:
                fires = holds
            else:
                fires = bool(event.then) and (holds or ticks[index]) and event.when not in were_true
            due += [index] * (fires or (holds and not earlier[index]))
        return self._newly_due(due)

    def _newly_due(self, due: list[int]) -> list[int]:
        """Add the events whose conditions have become true, if only in passing, and the walls."""
        now, events, sides = self._now, self._now.model.events, self._now.mode.sides
        crossed = {i for i in now.near if now.came_from[i] not in (0, sides[i])} - now.passed
        now.passed |= {*now.near}
        before, self._truths = self._truths, now.truths()
        passing = now.truths(dict.fromkeys(crossed, 0.0)) if crossed and events else before
        steps = zip(before, passing, self._truths, strict=True)
        fresh = {i for i, (old, mid, new) in enumerate(steps) if old < mid or mid < new}
        # To come to lie on a surface after crossing it is no second crossing.
        fresh -= {i for i in now.fired if not all(sides[s] for s in self._transitions[i].switches)}
        # An impact at the same instant may have turned the body away from a wall that was due.
        waiting = {*due} - self._walls.ahead.keys()
        self._walls.look_ahead(now, self._truths)
        # An event that leaves the phase comes last, since no other could fire after it.
        found = fresh | waiting | self._walls.ahead.keys()
        return sorted(found, key=lambda i: (bool(events[i].go_to), i not in due, i))

    def _carry_out(self, due: list[int]) -> None:
        """Fire events in turn, with any that they set off."""
        for _ in range(_MOST_AT_ONCE):
            if not due or (self._has_stopped and self._transitions[due[0]].event.go_to):
                return
            transition, now = self._transitions[due.pop(0)], self._now
            event, before = transition.event, len(self._segments) - 1
            cause = f"the event {event.name!r}"
            now.fired.add(transition.number)
            if event.go_to:
                were_true = {t.event.when for t in self._transitions if self._truths[t.number]}
                self._just_left.add(self._phase)
                self._enter(event.go_to, now.t, self._after(transition))
                self._now.y = self._on_constraints(self._now.y, cause)
                due = self._begin(were_true)
            elif event.then:
                now.jump(self._on_constraints(self._after(transition), cause))
                self._walls.rest_if_spent(now, transition)
                due = self._newly_due(due)
                self._walls.check_corner(now, transition, self._truths[transition.number])
            self._events.append((event.name, before, self._note()))
            self._has_stopped |= event.stop
        raise Trouble("switching", _ENDLESS)

    def _after(self, transition: Transition) -> list[float]:
        """Return the solver's vector after an event, in the phase that it leads to."""
        now, model, target = self._now, transition.source, transition.target
        function = model.compiled(transition.formulas, *now.mode.variant)
        y = [float(value) for value in function(*now.mode.inputs(now.t, now.y))]
        self._totals |= list(zip(model.stored, now.y, strict=False))[len(model.names) :]
        y += [self._totals.get(name, 0.0) for name in target.stored[len(y) :]]
        return y + [0.0] * (target.size - len(y))

    def _on_constraints(self, y: list[float], cause: str) -> list[float]:
        now = self._now
        try:
            drift = _DRIFT * self._limits.tolerance * max(now.problem.sizes[: len(now.model.names)])
            return now.model.constraints.nearest(now.mode.settings, now.t, y, drift)
        except ValueError as error:
            advice = "An event's then must give the positions and rates after the impact"
            text = f"{cause} leaves a state that breaks {error}. {advice}"
            raise Trouble("constraint", text) from None


def _until_singular(mode: Mode, found: Solution) -> Solution:
    """Cut a segment short where the solver's errors, not the equations, would choose the way on."""
    volume = mode.model.constraints.independence(mode.settings, found.times, found.states)
    if not (end := int((volume < 1e-4 * np.fmax.accumulate(volume)).argmax())):
        return found
    return Solution(found.times[:end], found.states[:, :end], found.work, Trouble("singular"))


def _is_chattering(ends: deque[float], limits: Limits) -> bool:
    """Say whether the last segments were very short, and not shrinking towards an end."""
    first, middle, last = ends[0], ends[len(ends) // 2], ends[-1]
    is_brief = last - first < 1e-3 * min(limits.span, max(10, limits.span / 1000))
    return len(ends) == _CHATTER and is_brief and last - middle >= 0.9 * (middle - first)
