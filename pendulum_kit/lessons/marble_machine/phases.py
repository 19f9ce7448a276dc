"""The machine as one `pk.Phases`: the marble is on the rail, in the air or in the sand.

The pendulums swing in every phase. Nothing here knows the order of the stages: whatever the marble
meets first is what happens next. An event's name is its kind, and then the numbers of its stages.
"""

from functools import lru_cache, partial
from itertools import combinations
from typing import Any, NamedTuple

import sympy as sp

import pendulum_kit as pk

from .laws import Laws
from .parts import Parts, asker
from .rail import RADIUS

_ALMOST = 5e-6  # m from a bob, where a rolling marble leaves the rail to collide with it

t, m, k, g = sp.symbols("t m k g")
s, phi, x, y, spin, lost, s_left, waited, stalls = (
    f(t) for f in sp.symbols("s phi x y spin lost s_left waited stalls", cls=sp.Function)
)
_PLACE = sp.Matrix([x, y])


class Layout(NamedTuple):
    """What the equations depend on: the numbers of the stages of each kind, and the parameters."""

    plates: tuple[int, ...]
    bobs: tuple[int, ...]
    customs: tuple[int, ...]
    beside_rail: tuple[int, ...]
    parameters: tuple[str, ...]


@lru_cache(maxsize=32)
def machine(laws: Laws, layout: Layout) -> pk.Phases:
    end = pk.Event(name="end", when=waited > sp.Symbol("wait"), stop=True)
    sand = _system(laws, layout, [end], {}, [], {x: 0, y: 0, lost: 0, waited: 1})
    return pk.Phases(rail=_rail(laws, layout), air=_air(laws, layout), sand=sand)


def _rail(laws: Laws, layout: Layout) -> pk.System:
    v, is_on_tip = s.diff(t), s > sp.Symbol("length")
    vx, vy = velocity = v * _unit(phi)
    *early, last = range(sum(name.startswith("kappa_") for name in layout.parameters))
    cases = [(_of(i, "kappa"), s < _of(i, "end")) for i in early]
    kappa = sp.Piecewise((-1 / RADIUS, is_on_tip), *cases, (_of(last, "kappa"), True))
    force, power, events = _plates({*layout.plates} & {*layout.beside_rail}, velocity)
    values = {"phi": phi, "kappa": kappa, "v": v, "m": m, "k": k, "g": g}
    N = laws.apply("normal", **values) - force.dot(_unit(phi + sp.pi / 2))

    flying = _ask("place_on_rail", "x y", s) | {"vx": vx, "vy": vy, "spin": v / RADIUS, "s_left": s}
    take_off = partial(pk.Event, then=flying, go_to="air")
    events.append(take_off(name="launch", when=(s < 0) | (is_on_tip & (N < 0))))
    if (leaves := laws.apply("leaves", N=N, **values)) is not sp.false:
        events.append(take_off(name="fall", when=leaves & ~is_on_tip))
    for j in {*layout.bobs} & {*layout.beside_rail}:
        events.append(take_off(name="touch", when=_meet(j, gap=_ALMOST) & _is_closing(j, velocity)))
    # A marble that stalls twice has covered all of the rail that its energy allows.
    events.append(pk.Event(name="stall", when=v < 0, then={stalls: stalls + 1}))
    events.append(pk.Event(name="trapped", when=stalls > 1.5, stop=True))

    acceleration = laws.apply("rolling", **values) + force.dot(_unit(phi)) / (m * (1 + k))
    states = {phi: kappa * v, x: vx, y: vy, lost: power, stalls: 0}
    return _system(laws, layout, events, {s: acceleration}, ["v"], states, v / RADIUS, N=N)


def _air(laws: Laws, layout: Layout) -> pk.System:
    vx, vy = velocity = _PLACE.diff(t)
    force, power, events = _plates({*layout.plates}, velocity)
    for j in layout.customs:
        own = sp.Matrix([*_ask("custom_force", "Fx Fy", j, x, y, vx, vy).values()])
        force, power = force + own, power - own.dot(velocity)
        # With a `then`, an event also fires if it is true as soon as the flight begins.
        events.append(pk.Event(name=f"act {j}", when=own.dot(own) > 1e-20, then={lost: lost}))

    for j in layout.bobs:
        # A marble that has just landed may be touching the bob still.
        events += _collision(j, None, _is_closing(j, velocity) if j in layout.beside_rail else True)
    moving = m * (vx**2 + vy**2 + k * (RADIUS * spin) ** 2) / 2
    sinking = {"lost": lost + moving, "waited": 0}
    events.append(pk.Event(name="sand", when=y < RADIUS, then=sinking, go_to="sand"))
    # The marble lands on top of the rail. To hit it anywhere else stops the run.
    gap, side = _ask("gap_to_rail", "gap side", x, y, s_left).values()
    landed = _ask("landing", "s phi x y v lost stalls", x, y, vx, vy, spin, s_left, lost)
    events.append(pk.Event(name="land", when=(gap < 0) & (side > 0), then=landed, go_to="rail"))
    events.append(pk.Event(name="crash", when=(gap < 0) & (side < 0), stop=True))

    ax, ay = laws.apply("flight", x=x, y=y, vx=vx, vy=vy, m=m, g=g)
    accelerations = {x: ax + force[0] / m, y: ay + force[1] / m}
    states = {spin: 0, s_left: 0, lost: power}
    return _system(laws, layout, events, accelerations, ["vx", "vy"], states, spin)


def _system(
    laws: Laws, layout: Layout, events: list[pk.Event], accelerations: dict[Any, Any],
    rates: list[str], states: dict[Any, Any], spin: Any = 0, **outputs: Any,
) -> pk.System:  # fmt: skip
    """Add the pendulums to the marble's equations."""
    for j in layout.bobs:
        theta, L = _angle(j), _of(j, "L")
        swing = {"phi": theta, "kappa": 1 / L, "v": L * theta.diff(t), "m": _of(j, "m")}
        accelerations[theta] = laws.apply("sliding", **swing, k=0, g=g) / L
        rates.append(f"omega_{j}")
        is_blocked = (theta - _of(j, "least")) * (theta - _of(j, "most")) > 0
        events.append(pk.Event(name=f"blocked {j}", when=is_blocked, stop=True))
    for i, j in combinations(layout.bobs, 2):
        events += _collision(j, i)
    equations = [q.diff(t, 2) - acceleration for q, acceleration in accelerations.items()]
    equations += [q.diff(t) - rate for q, rate in states.items()]
    functions = {sp.Function(name): asker(f) for name, f in vars(Parts).items() if name[0] != "_"}
    for name in ("penetration", "plate_force"):
        vars(functions[sp.Function(name)])["is_watched"] = True  # An event finds each contact.
    return pk.System(
        equations, coordinates=list(accelerations), rates=rates, states=list(states),
        events=events, parameters=sp.symbols(layout.parameters), functions=functions,
        outputs=outputs, integrals={"turn": spin},
    )  # fmt: skip


def _ask(method: str, names: str, *arguments: Any) -> dict[str, Any]:
    """Return formulas, by these names, for the results of a method of the run's `Parts`."""
    call, parts = sp.Function(method), sp.Symbol("parts")
    return {name: call(index, parts, *arguments) for index, name in enumerate(names.split())}


def _plates(plates: set[int], velocity: Any) -> tuple[Any, Any, list[pk.Event]]:
    """Return the plates' force on the marble, the power that they dissipate, and their events."""
    events, is_touching = [], sp.false
    for j in sorted(plates):
        (depth,) = _ask("penetration", "depth", j, x, y).values()
        events.append(pk.Event(name=f"push {j}", when=depth > 0))
        events.append(pk.Event(name=f"soft {j}", when=depth > RADIUS, stop=True))
        is_touching |= depth > 0
    asked = _ask("plate_force", "Fx Fy power", x, y, *velocity).values()
    Fx, Fy, power = (sp.Piecewise((part, is_touching), (0, True)) for part in asked)
    return sp.Matrix([Fx, Fy]), power, events


def _collision(j: int, by: int | None, also: Any = True) -> list[pk.Event]:
    """Return the strike on bob `j` by the marble or bob `by`, and a stop if they fail to part."""
    pair, changed, first = f"{j}", "vx vy", [-1, x, y, x.diff(t), y.diff(t)]
    if by is not None:
        pair, changed, first = f"{j} {by}", f"omega_{by}", [by, _angle(by), _angle(by).diff(t)]
    second = j, _angle(j), _angle(j).diff(t)
    then = _ask("strike", f"lost omega_{j} {changed}", lost, *second, *first)
    return [
        pk.Event(name=f"strike {pair}", when=_meet(j, by) & also, then=then),
        pk.Event(name=f"jam {pair}", when=_meet(j, by, -1e-4), stop=True),
    ]


def _meet(j: int, by: int | None = None, gap: float = 0) -> Any:
    """Return the condition that bob `j` is within `gap` of the marble, or of bob `by`."""
    place, radius = (_PLACE, RADIUS) if by is None else (_place(by), _of(by, "radius"))
    offset = _place(j) - place
    return offset.dot(offset) < (radius + _of(j, "radius") + gap) ** 2


def _is_closing(j: int, velocity: Any) -> Any:
    return (velocity - _place(j).diff(t)).dot(_place(j) - _PLACE) > 0


def _place(j: int) -> Any:
    theta, L = _angle(j), _of(j, "L")
    return sp.Matrix([_of(j, "x") + L * sp.sin(theta), _of(j, "y") + L - L * sp.cos(theta)])


def _of(number: int, name: str) -> Any:
    """Return a parameter of the stage, or of the piece of rail, with this number."""
    return sp.Symbol(f"{name}_{number}")


def _angle(j: int) -> Any:
    return sp.Function(f"theta_{j}")(t)


def _unit(angle: Any) -> Any:
    return sp.Matrix([sp.cos(angle), sp.sin(angle)])
