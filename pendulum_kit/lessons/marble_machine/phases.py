"""The machine as one `pk.Phases`: the marble is on the rail, in the air or in the sand.

The pendulums swing all the while. Nothing here knows the order of the stages: whatever the marble
meets first is what happens next. An event's name is its kind, and then the numbers of its stages.
Every size and place is a parameter, so that a slider does not have the equations built again.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial
from itertools import combinations
from typing import Any, NamedTuple

import sympy as sp

import pendulum_kit as pk
from pendulum_kit.lessons.marble_machine import contact
from pendulum_kit.lessons.marble_machine.laws import Laws
from pendulum_kit.lessons.marble_machine.rail import RADIUS
from pendulum_kit.lessons.marble_machine.stages import force_part

_ALMOST = 5e-6  # m from a bob, where a rolling marble is set free to take the blow

t, m, k, g = sp.symbols("t m k g")
s, phi, x, y, spin, lost, s_left, waited = (
    sp.Function(name)(t) for name in ["s", "phi", "x", "y", "spin", "lost", "s_left", "waited"]
)
rail_x, rail_y, rail_slope, rail_gap, landing_place, can_land, penetration = sp.symbols(
    "rail_x rail_y rail_slope rail_gap landing_place can_land penetration", cls=sp.Function
)
impulse, loss, own_force = sp.symbols("impulse loss own_force", cls=sp.Function)
plate_actions = sp.symbols("plate_x plate_y plate_loss", cls=sp.Function)


class Layout(NamedTuple):
    """What a machine is made of. Stages go by their numbers in its list."""

    plates: tuple[int, ...]
    bobs: tuple[int, ...]
    customs: tuple[int, ...]
    beside_rail: tuple[int, ...]  # the stages that a rolling marble could touch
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
    return pk.Phases(rail=_rail(laws, layout), air=_air(laws, layout), sand=_sand(laws, layout))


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

    # These are x and y again, but free of the solver's small errors.
    place = {"x": rail_x(s, *_rail_numbers(layout)), "y": rail_y(s, *_rail_numbers(layout))}
    take_off: dict[str, Any] = {"go_to": "air", "then": {"s_left": s, **place}}
    is_off_an_end = (s < 0) | (is_on_tip & (N < 0))
    events.append(pk.Event(name="launch", when=is_off_an_end, **take_off))
    if (leaves := laws.apply("leaves", N=N, **values)) is not sp.false:
        events.append(pk.Event(name="fall", when=leaves & ~is_on_tip, **take_off))
    events.append(pk.Event(name="stall", when=v < 0))
    for j in set(layout.bobs) & set(layout.beside_rail):
        is_near = _meet(marble, _bob(j), _ALMOST) & _are_closing(marble, _bob(j))
        events.append(pk.Event(name="touch", when=is_near, **take_off))

    acceleration = laws.apply("rolling", **values) + force.dot(tangent) / (m * (1 + k))
    return _system(
        laws, layout, events,
        accelerations={s: acceleration},
        rates=["v"],
        states={phi: kappa * v, x: v * tangent[0], y: v * tangent[1], lost: power},
        outputs={"vx": v * tangent[0], "vy": v * tangent[1], "spin": v / RADIUS, "N": N},
        integrals={"turn": v / RADIUS},
    )  # fmt: skip


def _air(laws: Laws, layout: Layout) -> pk.System:
    vx, vy = velocity = sp.Matrix([x, y]).diff(t)
    marble = Body(sp.Matrix([x, y]), velocity, m, RADIUS)
    force, power, events = _plates(set(layout.plates), marble)
    integrals = {"turn": spin}
    for j in layout.customs:
        own = sp.Matrix([own_force(_of(j, "force"), axis, x, y, vx, vy) for axis in (0, 1)])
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
    ax, ay = laws.apply("flight", x=x, y=y, vx=vx, vy=vy, m=m, g=g)
    return _system(
        laws, layout, events + _meetings_with_the_rail(layout, velocity),
        accelerations={x: ax + force[0] / m, y: ay + force[1] / m},
        rates=["vx", "vy"],
        states={spin: 0, s_left: 0, lost: power},
        integrals=integrals,
    )  # fmt: skip


def _sand(laws: Laws, layout: Layout) -> pk.System:
    end = pk.Event(name="end", when=waited > sp.Symbol("wait"), stop=True)
    states, outputs = {x: 0, y: 0, lost: 0, waited: 1}, {"vx": 0, "vy": 0, "spin": 0}
    return _system(laws, layout, [end], accelerations={}, rates=[], states=states, outputs=outputs)


def _system(
    laws: Laws, layout: Layout, events: list[pk.Event], *, accelerations: dict[Any, Any],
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
        functions=_geometry(laws, layout), **more,
    )  # fmt: skip


def _geometry(laws: Laws, layout: Layout) -> dict[Any, Callable[..., float]]:
    """Return the Python function that each of the geometry's symbols stands for."""
    functions = {
        rail_x: lambda s, *numbers: contact.rail_of(*numbers).point(s)[0],
        rail_y: lambda s, *numbers: contact.rail_of(*numbers).point(s)[1],
        rail_slope: lambda s, *numbers: contact.rail_of(*numbers).slope(s),
        rail_gap: lambda *where: contact.nearest(*where).gap,
        landing_place: lambda *where: contact.nearest(*where).s,
        can_land: contact.can_land,
        own_force: force_part,
        penetration: contact.penetration,
    }
    if layout.plates:
        spring = laws.apply("stored").diff(sp.Symbol("p"))
        law = pk.Formulas(push=laws.apply("push"), spring=spring).function("p", "pdot", *"cdn")
        functions |= dict(zip(plate_actions, contact.plate_actions(law), strict=True))
    if layout.bobs:
        for symbol in (impulse, loss):
            law = pk.Formulas(law=laws.apply(symbol.name)).function("m1", "m2", "u1", "u2", "e")
            functions[symbol] = partial(contact.oblique, law)
    return functions


def _plates(plates: set[int], marble: Body) -> tuple[Any, Any, list[pk.Event]]:
    """Return the plates' force on the marble, the power that they lose, and their events."""
    total, events = sp.zeros(3, 1), []
    for j in sorted(plates):
        geometry = [*marble.place, *(_of(j, name) for name in ("x", "y", "length", "tilt"))]
        arguments = [*marble.velocity, *(_of(j, name) for name in "cdn"), *geometry]
        total += sp.Matrix([part(*arguments) for part in plate_actions])
        events.append(pk.Event(name=f"push {j}", when=penetration(*geometry) > 0))
        events.append(pk.Event(name=f"soft {j}", when=penetration(*geometry) > RADIUS, stop=True))
    return total[:2, :], total[2], events


def _collision(first: Body, j: int, by: int | None = None) -> list[pk.Event]:
    """Return the strike on bob `j` by the marble or bob `by`, and a stop if they fail to part."""
    second = _bob(j)
    line = (second.place - first.place) / (first.radius + second.radius)
    cosines = [1 if body.arc is None else body.arc.dot(line) for body in (first, second)]
    speeds = [body.velocity.dot(line) for body in (first, second)]
    collision = [first.mass, second.mass, *cosines, *speeds, _of(j, "e")]
    blow, then = impulse(*collision) * line, {"lost": lost + loss(*collision)}
    for i, body, kick in [(by, first, -blow), (j, second, blow)]:
        velocity = body.velocity + kick / body.mass
        if i is None:
            then["vx"], then["vy"] = velocity
        else:
            then[f"omega_{i}"] = velocity.dot(body.arc) / _of(i, "L")
    pair = f"{j}" if by is None else f"{j} {by}"
    return [
        pk.Event(name=f"strike {pair}", when=_meet(first, second), then=then),
        pk.Event(name=f"jam {pair}", when=_meet(first, second, -1e-4), stop=True),
    ]


def _meetings_with_the_rail(layout: Layout, velocity: Any) -> list[pk.Event]:
    """A flying marble lands on top of the rail. To hit it anywhere else stops the run."""
    where = [x, y, s_left, *_rail_numbers(layout)]
    slope = rail_slope(landing_place(*where), *_rail_numbers(layout))
    forwards, sideways = (velocity.dot(_unit(angle)) for angle in (slope, slope + sp.pi / 2))
    slip = forwards - RADIUS * spin
    # It grips without a bounce, and so keeps its angular momentum about the point of contact.
    rolling_on = {
        "s": landing_place(*where),
        "phi": slope,
        "x": rail_x(landing_place(*where), *_rail_numbers(layout)),
        "y": (level := rail_y(landing_place(*where), *_rail_numbers(layout))),
        "v": forwards - k / (1 + k) * slip,
        "lost": lost + m / 2 * (sideways**2 + k / (1 + k) * slip**2) + m * g * (y - level),
    }
    touches, is_on_top = rail_gap(*where) < 0, can_land(*where) > 0
    return [
        pk.Event(name="land", when=touches & is_on_top, then=rolling_on, go_to="rail"),
        pk.Event(name="crash", when=touches & ~is_on_top, stop=True),
    ]


def _rail_numbers(layout: Layout) -> list[Any]:
    return [sp.Symbol(name) for name in layout.parameters if name.startswith("rail_")]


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
