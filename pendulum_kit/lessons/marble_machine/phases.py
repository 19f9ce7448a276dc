"""The machine as one `pk.Phases`: the marble is on the rail, in the air or in the sand.

The pendulums swing in every phase. Nothing here knows the order of the stages: whatever the marble
meets first is what happens next. An event's name is its kind, and then the numbers of its stages.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial
from itertools import combinations
from typing import Any, NamedTuple

import sympy as sp

import pendulum_kit as pk
from pendulum_kit.lessons.marble_machine.laws import Laws
from pendulum_kit.lessons.marble_machine.parts import BY_NUMBER, Parts
from pendulum_kit.lessons.marble_machine.rail import RADIUS

_ALMOST = 5e-6  # m from a bob, where a rolling marble leaves the rail to collide with it

t, m, k, g = sp.symbols("t m k g")
s, phi, x, y, spin, lost, s_left, waited, stalls = (
    f(t) for f in sp.symbols("s phi x y spin lost s_left waited stalls", cls=sp.Function)
)
impulse, loss = sp.symbols("impulse loss", cls=sp.Function)


class Layout(NamedTuple):
    """What the equations depend on: the numbers of the stages of each kind, and the parameters."""

    plates: tuple[int, ...]
    bobs: tuple[int, ...]
    customs: tuple[int, ...]
    beside_rail: tuple[int, ...]
    parameters: tuple[str, ...]


class Body(NamedTuple):
    """The marble or a bob. `arc` is the direction in which a bob can move."""

    place: Any
    velocity: Any
    mass: Any
    radius: Any
    arc: Any = None


@lru_cache(maxsize=32)
def machine(laws: Laws, layout: Layout) -> pk.Phases:
    end = pk.Event(name="end", when=waited > sp.Symbol("wait"), stop=True)
    still = {"vx": 0, "vy": 0, "spin": 0}
    sand = _system(laws, layout, [end], {}, [], {x: 0, y: 0, lost: 0, waited: 1}, outputs=still)
    return pk.Phases(rail=_rail(laws, layout), air=_air(laws, layout), sand=sand)


def _rail(laws: Laws, layout: Layout) -> pk.System:
    v, tangent, normal = s.diff(t), _unit(phi), _unit(phi + sp.pi / 2)
    marble = Body(sp.Matrix([x, y]), v * tangent, m, RADIUS)
    *early, last = range(sum(name.startswith("kappa_") for name in layout.parameters))
    cases = [(_of(i, "kappa"), s < _of(i, "end")) for i in early]
    is_on_tip = s > sp.Symbol("length")
    kappa = sp.Piecewise((-1 / RADIUS, is_on_tip), *cases, (_of(last, "kappa"), True))
    force, power, events = _plates(set(layout.plates) & set(layout.beside_rail), marble)
    values = {"phi": phi, "kappa": kappa, "v": v, "m": m, "k": k, "g": g}
    N = laws.apply("normal", **values) - force.dot(normal)

    take_off: dict[str, Any] = {"go_to": "air", "then": {"s_left": s, **_on_rail(s)}}
    is_off_an_end = (s < 0) | (is_on_tip & (N < 0))
    events.append(pk.Event(name="launch", when=is_off_an_end, **take_off))
    if (leaves := laws.apply("leaves", N=N, **values)) is not sp.false:
        events.append(pk.Event(name="fall", when=leaves & ~is_on_tip, **take_off))
    for j in set(layout.bobs) & set(layout.beside_rail):
        is_near = _meet(marble, _bob(j), _ALMOST) & _are_closing(marble, _bob(j))
        events.append(pk.Event(name="touch", when=is_near, **take_off))
    # A marble that stalls twice has covered all of the rail that its energy allows.
    events.append(pk.Event(name="stall", when=v < 0, then={stalls: stalls + 1}))
    events.append(pk.Event(name="trapped", when=stalls > 1.5, stop=True))

    acceleration = laws.apply("rolling", **values) + force.dot(tangent) / (m * (1 + k))
    vx, vy = marble.velocity
    states = {phi: kappa * v, x: vx, y: vy, lost: power, stalls: 0}
    return _system(
        laws, layout, events, {s: acceleration}, ["v"], states,
        outputs={"vx": vx, "vy": vy, "spin": v / RADIUS, "N": N}, integrals={"turn": v / RADIUS},
    )  # fmt: skip


def _air(laws: Laws, layout: Layout) -> pk.System:
    vx, vy = velocity = sp.Matrix([x, y]).diff(t)
    marble = Body(sp.Matrix([x, y]), velocity, m, RADIUS)
    force, power, events = _plates(set(layout.plates), marble)
    integrals = {"turn": spin}
    for j in layout.customs:
        own = sp.Matrix([_ask("custom_force", j, axis, x, y, vx, vy) for axis in (0, 1)])
        force, power = force + own, power - own.dot(velocity)
        integrals[f"felt_{j}"] = own.dot(own)

    for j in layout.bobs:
        strike, jam = _collision(marble, j)
        if j in layout.beside_rail:  # A marble that has just landed may be touching the bob still.
            strike = replace(strike, when=strike.when & _are_closing(marble, _bob(j)))
        events += [strike, jam]
    moving = m * (vx**2 + vy**2 + k * (RADIUS * spin) ** 2) / 2
    sinking = {"lost": lost + moving, "waited": 0}
    events.append(pk.Event(name="sand", when=y < RADIUS, then=sinking, go_to="sand"))
    events += _meetings_with_the_rail(velocity)
    ax, ay = laws.apply("flight", x=x, y=y, vx=vx, vy=vy, m=m, g=g)
    accelerations = {x: ax + force[0] / m, y: ay + force[1] / m}
    states = {spin: 0, s_left: 0, lost: power}
    return _system(laws, layout, events, accelerations, ["vx", "vy"], states, integrals=integrals)


def _system(
    laws: Laws, layout: Layout, events: list[pk.Event], accelerations: dict[Any, Any],
    rates: list[str], states: dict[Any, Any], **more: Any,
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
        events += _collision(_bob(i), j, by=i)
    equations = [q.diff(t, 2) - acceleration for q, acceleration in accelerations.items()]
    equations += [q.diff(t) - rate for q, rate in states.items()]
    return pk.System(
        equations=equations, coordinates=list(accelerations), rates=rates, states=list(states),
        events=events, parameters=sp.symbols(layout.parameters),
        functions=_functions(laws, layout), **more,
    )  # fmt: skip


def _ask(method: str, *arguments: Any) -> Any:
    """Return a formula that stands for a call of a method of the run's `Parts`."""
    return sp.Function(method)(sp.Symbol("parts"), *arguments)


def _functions(laws: Laws, layout: Layout) -> dict[Any, Callable[..., float]]:
    def call(method: Callable[..., float], number: float, *arguments: float) -> float:
        return method(BY_NUMBER[number], *arguments)

    methods = {name: partial(call, f) for name, f in vars(Parts).items() if name[0] != "_"}
    vars(methods["plate_force"])["is_watched"] = True  # An event finds each contact.
    for name in ("impulse", "loss") if layout.bobs else ():
        law = pk.Formulas(law=laws.apply(name)).function("m1", "m2", "u1", "u2", "e")
        methods[name] = partial(_oblique, law)
    return {sp.Function(name): function for name, function in methods.items()}


def _oblique(law: Callable[..., list[float]], m1: float, m2: float, *collision: float) -> float:
    """Apply a law of collision. Struck at an angle to its arc, a bob acts as a mass m / cos²."""
    cos1, cos2, u1, u2, e = collision
    return law(m1 / max(cos1**2, 1e-18), m2 / max(cos2**2, 1e-18), u1, u2, e)[0]


def _plates(plates: set[int], marble: Body) -> tuple[Any, Any, list[pk.Event]]:
    """Return the plates' force on the marble, the power that they dissipate, and their events."""
    state, events = [*marble.place, *marble.velocity], []
    Fx, Fy, power = (_ask("plate_force", i, *state) if plates else 0 for i in range(3))
    for j in sorted(plates):
        depth = _ask("penetration", j, *marble.place)
        events.append(pk.Event(name=f"push {j}", when=depth > 0))
        events.append(pk.Event(name=f"soft {j}", when=depth > RADIUS, stop=True))
    return sp.Matrix([Fx, Fy]), power, events


def _collision(first: Body, j: int, by: int | None = None) -> list[pk.Event]:
    """Return the strike on bob `j` by the marble or bob `by`, and a stop if they fail to part."""
    second = _bob(j)
    line = (second.place - first.place) / (first.radius + second.radius)
    cosines = [1 if body.arc is None else body.arc.dot(line) for body in (first, second)]
    speeds = [body.velocity.dot(line) for body in (first, second)]
    collision = [first.mass, second.mass, *cosines, *speeds, _of(j, "e")]
    J, then = impulse(*collision) * line, {"lost": lost + loss(*collision)}
    for i, body, gain in [(by, first, -J), (j, second, J)]:
        velocity = body.velocity + gain / body.mass
        if i is None:
            then["vx"], then["vy"] = velocity
        else:
            then[f"omega_{i}"] = velocity.dot(body.arc) / _of(i, "L")
    pair = f"{j}" if by is None else f"{j} {by}"
    return [
        pk.Event(name=f"strike {pair}", when=_meet(first, second), then=then),
        pk.Event(name=f"jam {pair}", when=_meet(first, second, -1e-4), stop=True),
    ]


def _meetings_with_the_rail(velocity: Any) -> list[pk.Event]:
    """A flying marble lands on top of the rail. To hit it anywhere else stops the run."""
    there = _ask("landing_place", x, y, s_left)
    slope, place = _ask("rail_slope", there), _on_rail(there)
    forwards, sideways = (velocity.dot(_unit(angle)) for angle in (slope, slope + sp.pi / 2))
    # It grips without a bounce, and so keeps its angular momentum about the point of contact.
    slip, share = forwards - RADIUS * spin, k / (1 + k)
    wasted = m / 2 * (sideways**2 + share * slip**2) + m * g * (y - place["y"])
    then = {"s": there, "phi": slope, **place, "v": forwards - share * slip, "lost": lost + wasted}
    touches, is_on_top = _ask("rail_gap", x, y, s_left) < 0, _ask("can_land", x, y, s_left) > 0
    return [
        pk.Event(name="land", when=touches & is_on_top, then=then | {"stalls": 0}, go_to="rail"),
        pk.Event(name="crash", when=touches & ~is_on_top, stop=True),
    ]


def _on_rail(s: Any) -> dict[str, Any]:
    """Return x and y from the rail's shape, free of the solver's small errors."""
    return {"x": _ask("rail_x", s), "y": _ask("rail_y", s)}


def _bob(j: int) -> Body:
    theta, L = _angle(j), _of(j, "L")
    place = sp.Matrix([_of(j, "x") + L * sp.sin(theta), _of(j, "y") + L - L * sp.cos(theta)])
    return Body(place, place.diff(t), _of(j, "m"), _of(j, "radius"), _unit(theta))


def _meet(first: Body, second: Body, gap: float = 0) -> Any:
    offset = second.place - first.place
    return offset.dot(offset) < (first.radius + second.radius + gap) ** 2


def _are_closing(first: Body, second: Body) -> Any:
    return (first.velocity - second.velocity).dot(second.place - first.place) > 0


def _of(number: int, name: str) -> Any:
    """Return a parameter of the stage, or of the piece of rail, with this number."""
    return sp.Symbol(f"{name}_{number}")


def _angle(j: int) -> Any:
    return sp.Function(f"theta_{j}")(t)


def _unit(angle: Any) -> Any:
    return sp.Matrix([sp.cos(angle), sp.sin(angle)])
