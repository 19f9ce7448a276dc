"""Solve until something happens, carry out the events, and solve on."""

import warnings
from collections import deque
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import sympy as sp

from ..equations.compiling import NO_VALUE, Array
from ..equations.model import Model
from ..equations.transition import Transition
from . import accuracy, stepper, walls
from .instant import Instant
from .integrator import Solution, solve_in_frames
from .limits import Limits, Trouble, as_trouble
from .mode import Hold, Mode
from .record import Layout, Record, Segment

_WORK_PER_RESTART = 100  # An instant takes about as long as this many evaluations.
_MOST_AT_ONCE = 1000  # events at one instant. A body that jams in a narrow wedge makes hundreds.
_CHATTER = 1000  # segments
_DRIFT = 100  # tolerances by which a constraint may have been left, between two events
_SINGULAR = 1e-4  # of the constraints' greatest independence so far
_ONE_EVENT_A_WALL = "A body can rest against two walls only if each has an event of its own"


class Phase(NamedTuple):
    """A model, and for each of its events the transition and the switches in its condition."""

    model: Model
    transitions: Sequence[Transition]
    switches: Sequence[list[int]]
    faces: Sequence[set[int]]  # those of them that are in positions, and any within those
    touchable: set[int]  # the switches in conditions that hold on the surface itself

    @classmethod
    def of(cls, model: Model, targets: Sequence[Model]) -> "Phase":
        def within(*formulas: sp.Basic) -> list[int]:
            used = sp.Tuple(*formulas).free_symbols
            return [i for i, s in enumerate(model.switches) if {s.side, s.sign} & used]

        pairs, rates = zip(model.events, targets, strict=True), model.variables.rates
        own = [[i for i in within(c) if not model.switches[i].is_clock] for c in model.conditions]
        nested = [{*ids, *within(*(model.surfaces[i] for i in ids))} for ids in own]
        faces = [{i for i in ids if not model.surfaces[i].has(*rates)} for ids in nested]
        touchable = {*within(*sp.Tuple(*model.conditions).atoms(sp.Eq, sp.Le, sp.Ge))}
        return cls(model, [Transition(e, model, to) for e, to in pairs], own, faces, touchable)


class Run:
    """The loop over a run's segments, and the events between them. It starts in the first phase."""

    def __init__(
        self,
        phases: Mapping[str, Phase],
        layout: Layout,
        values: Mapping[str, float],
        limits: Limits,
        sizes: Array,
    ) -> None:
        self._phases, self._layout, self._values, self._limits = phases, layout, values, limits
        self._sizes = sizes.copy()
        self._segments: list[Segment] = []
        self._events: list[tuple[str, int, int]] = []  # a name, and the segments on either side
        self._totals: dict[str, float] = {}  # the integrals, which outlive their phases
        self._just_left: set[str] = set()  # the phases that were left at this instant
        self._known_walls: set[tuple[str, int]] = set()
        self._in_corner: list[float] = []
        self._work, self._has_stopped = 0, False

    def record(self, start: list[float]) -> Record:
        limits, trouble, first = self._limits, None, next(iter(self._phases))
        self._huge = accuracy.huge_rate(self._phases[first].model, self._values, limits, start)
        ends = deque[float](maxlen=_CHATTER)
        try:
            self._enter(first, limits.start, start)
            self._note()
            self._carry_out(self._begin(set(), at_start=True))
            while not self._has_stopped and self._advance():
                ends.append(self._now.t)
                if self._work >= limits.work:
                    raise Trouble("work-limit")
                if _is_chattering(ends, limits.frame):
                    raise Trouble(
                        "switching",
                        "the equations keep switching to and fro while the motion has all but "
                        "stopped. End the run there with an event, as in "
                        f"pk.Event(when=energy < 1e-9, stop=True). {_ONE_EVENT_A_WALL}",
                    )
        except (Trouble, *NO_VALUE) as error:
            trouble = as_trouble(error)
        self._note()
        return Record(self._layout, self._segments, limits, self._events, self._work, trouble)

    def _enter(self, name: str, t: float, y: list[float]) -> None:
        self._name, self._phase = name, self._phases[name]
        model = self._phase.model
        settings = model.settings(model.constants(self._values, self._limits.span), t, y)
        self._homes: dict[int, float] = {}  # the side of each surface that the motion was last on
        self._fit_sizes(np.array([y]).T)
        self._pause(Mode(model, settings, {}), t, y)

    def _fit_sizes(self, states: Array) -> None:
        """Let the tolerances grow with a large motion."""
        model, rows = self._phase.model, self._layout.rows[self._name]
        sizes = np.maximum(self._sizes[rows], accuracy.SMALL * abs(states[: len(rows)]).max(axis=1))
        self._sizes[rows], self._own_sizes = sizes, sizes.tolist()
        self._problem = accuracy.problem(model, self._limits, sizes, self._huge)

    def _pause(self, mode: Mode, t: float, y: list[float]) -> None:
        self._now = Instant(mode, t, y, self._problem, 1e-4 * self._limits.span)
        self._fired: set[int] = set()
        self._passed: set[int] = set()  # the surfaces whose crossing has been counted
        self._walls: dict[int, tuple[int, Hold]] = {}  # by event: those that the motion heads into

    def _note(self) -> int:
        """Add a segment of no length for the present state, and return its number."""
        now = self._now
        self._segments.append(
            Segment(self._name, now.mode, self._problem, [now.t], np.array([now.y]).T)
        )
        return len(self._segments) - 1

    def _advance(self) -> bool:
        """Solve one segment, deal with the instant at its end, and say whether the run goes on."""
        now, limits = self._now, self._limits._replace(work=self._limits.work - self._work)
        mode, (watch, margins) = now.mode, now.watch(self._phase.touchable)
        problem = self._problem._replace(derivative=mode.derivative)
        if now.model.switches or now.t > limits.start:
            found, crossing = stepper.follow(problem, watch, now.t, now.y, limits)
        else:
            found, crossing = solve_in_frames(problem, now.y, limits), None
            found = self._finished(found, problem, watch)
        if now.model.is_constrained and (end := _first_singular(mode, found, _SINGULAR)):
            trouble = Trouble(
                "singular",
                "the constraints coincide in this pose, as a parallelogram's do when it lies "
                "flat, so the equations do not fix the forces or say which way the motion goes on",
            )
            found = Solution(found.times[:end], found.states[:, :end], found.work, trouble)
        self._segments.append(Segment(self._name, mode, problem, found.times, found.states))
        self._work += found.work + _WORK_PER_RESTART * bool(crossing)
        t, y = float(found.times[-1]), found.states[:, -1].tolist()
        if t > now.t * (1 + 1e-13):
            self._just_left = set()
        if found.trouble or not crossing:
            now.t, now.y = t, y
            if found.trouble:
                raise found.trouble
            return False
        if max(map(abs, y)) * accuracy.SMALL > min(self._own_sizes) or len(found.times) > 12:
            self._fit_sizes(found.states)
        self._homes |= {index: side for index, side in enumerate(mode.sides) if side}
        self._pause(mode, t, y)
        self._now.arrive(margins[crossing.margin], crossing.is_touch)
        self._strike()
        if now.model.is_constrained:
            self._now.y = self._on_constraints(self._now.y, "a switch there")
        self._carry_out(self._newly_due([]))
        return True

    def _finished(
        self, found: Solution, problem: stepper.Problem, watch: stepper.Watch
    ) -> Solution:
        """Go on step by step where odeint alone cannot follow a smooth run."""
        limits, mode = self._limits, self._now.mode
        if mode.model.is_constrained and may_be_singular(mode, found):
            found = Solution(found.times[:1], found.states[:, :1], 0, Trouble("stalled"))
        if not found.trouble or found.trouble.reason == "work-limit":
            return found
        t, y = float(found.times[-1]), found.states[:, -1].tolist()
        rest, _ = stepper.follow(
            problem, watch, t, y, limits._replace(work=limits.work - found.work)
        )
        times, states = (
            np.append(found.times, rest.times[1:]),
            np.hstack([found.states, rest.states[:, 1:]]),
        )
        if rest.trouble and limits.start < t > times[-1] - 2 * limits.frame:
            # The last steps before a blow-up are far from the truth.
            times, states = found.times[:-1], found.states[:, :-1]
        return Solution(times, states, found.work + rest.work, rest.trouble)

    def _strike(self, *, at_start: bool = False) -> None:
        now = self._now
        for index in now.near:
            is_crossed = at_start or now.mode.sides[index] != now.came_from[index]
            if now.model.switches[index].is_impulse and is_crossed:
                now.jump(now.after_impulse(index))

    def _begin(self, were_true: set[sp.Basic], *, at_start: bool = False) -> list[int]:
        """Find which way a phase sets off, and return the events that fire at once."""
        now, model = self._now, self._phase.model
        now.settle()
        if at_start:
            self._strike(at_start=True)
        sides, self._passed = now.mode.sides, set(now.near)
        self._truths, earlier = now.truths(), now.truths({i: -sides[i] for i in now.near})
        on_surfaces = now.truths(dict.fromkeys(now.near, 0.0))
        ticks = now.truths({i: 0.0 for i in now.near if model.switches[i].is_clock and at_start})
        due = []
        for index, event in enumerate(model.events):
            holds = self._truths[index]
            if event.go_to and model.conditions[index].has(sp.Eq):
                # A block that has just slipped still has no speed, but must not stick again.
                fires = on_surfaces[index] and event.go_to not in self._just_left
            elif event.stop or event.go_to:
                fires = holds
            else:
                fires = bool(event.then) and (holds or ticks[index]) and event.when not in were_true
                if event.then:
                    self._check_start(index, is_true=holds, at_start=at_start)
            due += [index] * (fires or (holds and not earlier[index]))
        return self._newly_due(due)

    def _check_start(self, event: int, *, is_true: bool, at_start: bool) -> None:
        """Refuse a start beyond a wall, and choose the side of a wall that is an equality."""
        now, model, transition = self._now, self._phase.model, self._phase.transitions[event]
        name, when = model.events[event].name, model.events[event].when
        for index in self._phase.switches[event]:
            side = now.mode.sides[index]
            is_beyond = is_true and index not in now.near and not now.truths({index: -side})[event]
            is_on = index in now.near and not is_true and now.truths({index: 0.0})[event]
            wall = (
                side
                and (is_beyond or is_on)
                and walls.as_wall(now, event, transition, index, side, self._own_sizes)
            )
            if not wall or wall.order == 1:
                continue
            g, speed, acceleration = now.chain(now.mode, index)
            if is_on and not now.is_spent(index, speed, acceleration):
                self._homes[index] = side
                if at_start and when.has(sp.Eq) and speed * acceleration >= 0:
                    warnings.warn(
                        f"The run starts on the wall of the event {name!r}, and {when} does not "
                        "say which side is free. It is taken to be leaving. Write an inequality.",
                        stacklevel=2,
                    )
            elif is_beyond and abs(g) <= 1e4 * now.errors[index]:  # It is only rounded.
                now.drift[index] = abs(g)
            elif (
                is_beyond
                and now.mode.surfaces(now.t, self._after(event))[index] * side > abs(g) / 2
            ):
                rows = [row for row, z in enumerate(model.y) if model.switches[index].g.has(z)]
                values = ", ".join(f"{model.names[row]} = {now.y[row]:g}" for row in rows)
                raise Trouble(
                    "start",
                    f"the body starts beyond the wall of the event {name!r}, since {when} holds "
                    f"already with {values}. Start it on the free side",
                )

    def _newly_due(self, due: list[int]) -> list[int]:
        """Add the events whose conditions have become true, if only in passing, and the walls."""
        now, events = self._now, self._phase.model.events
        if not events:
            return []
        sides = now.mode.sides
        crossed = {i for i in now.near if now.came_from[i] not in (0, sides[i])} - self._passed
        self._passed |= {*now.near}
        before, self._truths = self._truths, now.truths()
        passing = now.truths(dict.fromkeys(crossed, 0.0)) if crossed else before
        steps = zip(before, passing, self._truths, strict=True)
        fresh = {i for i, (old, mid, new) in enumerate(steps) if old < mid or mid < new}
        # To come to lie on a surface after crossing it is no second crossing.
        fresh -= {i for i in self._fired if not all(sides[s] for s in self._phase.switches[i])}
        # An impact at the same instant may have turned the body away from a wall that was due.
        earlier, self._walls = self._walls, self._walls_ahead()
        found = fresh | {*self._walls} | ({*due} - earlier.keys())
        # An event that leaves the phase comes last, since no other could fire after it.
        return sorted(found, key=lambda i: (bool(events[i].go_to), i not in due, i))

    def _walls_ahead(self) -> dict[int, tuple[int, Hold]]:
        now, phase, found = self._now, self._phase, dict[int, tuple[int, Hold]]()
        for number, event in enumerate(phase.model.events):
            for index in (
                phase.switches[number] if event.then and not (event.go_to or event.stop) else ()
            ):
                if index not in now.near or not (side := now.mode.sides[index]):
                    continue
                on, behind = (now.truths({index: other})[number] for other in (0.0, -side))
                if not behind and (self._truths[number] or (on and side != self._homes.get(index))):
                    wall = walls.as_wall(
                        now, number, phase.transitions[number], index, side, self._own_sizes
                    )
                    if wall and (number not in found or wall.order == 2):
                        found[number], self._homes[index] = (index, wall), -side
        return found

    def _carry_out(self, due: list[int]) -> None:
        """Fire events in turn, with any that they set off."""
        for _ in range(_MOST_AT_ONCE):
            if not due:
                return
            index, now, model = due.pop(0), self._now, self._phase.model
            event, before = model.events[index], len(self._segments) - 1
            cause = f"the event {event.name!r}"
            self._fired.add(index)
            if event.go_to and self._has_stopped:
                continue
            if event.go_to:
                were_true = {
                    e.when for e, truth in zip(model.events, self._truths, strict=True) if truth
                }
                self._just_left.add(self._name)
                self._enter(event.go_to, now.t, self._after(index))
                self._now.y = self._on_constraints(self._now.y, cause)
                due = self._begin(were_true)
            elif event.then:
                now.jump(self._on_constraints(self._after(index), cause))
                if index in self._walls:
                    self._known_walls.add((self._name, index))
                    self._rest_if_spent(*self._walls.pop(index))
                due = self._newly_due(due)
                if (self._name, index) in self._known_walls:
                    self._check_corner(index)
            self._events.append((event.name, before, self._note()))
            self._has_stopped |= event.stop
        raise Trouble(
            "switching",
            f"events keep setting each other off, with no time passing. {_ONE_EVENT_A_WALL}",
        )

    def _check_corner(self, event: int) -> None:
        """Stop a body that one event would have to keep out of two walls at once."""
        now = self._now
        if len(self._phase.faces[event] & self._passed) > 1:
            recent = now.t - self._limits.frame / 10
            self._in_corner = [*(t for t in self._in_corner if t > recent), now.t]
            holds = sum(hold.event == event for hold in now.mode.holds.values())
            is_passing = self._truths[event] and event not in self._walls
            if len(self._in_corner) > 20 or holds > 1 or is_passing:
                raise Trouble("switching", f"it has come to rest in a corner. {_ONE_EVENT_A_WALL}")

    def _after(self, event: int) -> list[float]:
        """Return the solver's vector after an event, in the phase that it leads to."""
        now, model = self._now, self._phase.model
        target = self._phases[model.events[event].go_to or self._name].model
        function = model.compiled(self._phase.transitions[event].formulas, *now.mode.variant)
        y = [float(value) for value in function(*now.mode.inputs(now.t, now.y))]
        self._totals |= list(zip(model.stored, now.y, strict=False))[len(model.names) :]
        y += [self._totals.get(name, 0.0) for name in target.stored[len(y) :]]
        return y + [0.0] * (target.size - len(y))

    def _rest_if_spent(self, index: int, hold: Hold) -> None:
        now = self._now
        if index in now.near and now.can_rest(index, hold):
            now.mode = now.mode.holding(index, hold)
            now.jump(now.y)
            if index in now.mode.holds:
                transition = self._phase.transitions[hold.event]
                walls.require_a_limit(
                    now, index, transition, self._limits.frame / 100, self._own_sizes
                )

    def _on_constraints(self, y: list[float], cause: str) -> list[float]:
        now = self._now
        if not now.model.is_constrained:
            return y
        try:
            drift = _DRIFT * self._limits.tolerance * max(self._own_sizes[: len(now.model.names)])
            return now.model.constraints.nearest(now.mode.settings, now.t, y, drift)
        except ValueError as error:
            raise Trouble(
                "constraint",
                f"{cause} leaves a state that breaks {error}. "
                "An event's then must give the positions and rates after the impact",
            ) from None


def may_be_singular(mode: Mode, found: Solution) -> bool:
    """Say whether the constraints could have coincided between two of these samples."""
    volume = mode.model.constraints.independence(mode.settings, found.times, found.states)
    return bool((np.minimum(volume[:-1], volume[1:]) < 2 * np.abs(np.diff(volume))).any())


def _first_singular(mode: Mode, found: Solution, share: float) -> int:
    """Return the first step after which the solver's errors would choose the way on, or 0."""
    volume = mode.model.constraints.independence(mode.settings, found.times, found.states)
    return int((volume < share * np.fmax.accumulate(volume)).argmax())


def _is_chattering(ends: Sequence[float], frame: float) -> bool:
    """Say whether the last segments were very short, and not shrinking towards an end."""
    if len(ends) < _CHATTER:
        return False
    first, middle, last = ends[0], ends[_CHATTER // 2], ends[-1]
    return last - first < 0.6 * min(frame, max(1 / 60, frame / 1000)) and last - middle >= 0.9 * (
        middle - first
    )
