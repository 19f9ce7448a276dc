"""A scene of a run takes formulas. It asks the run only for `t` and `evaluate`."""

import re
import traceback
from pathlib import Path

import numpy as np
import pytest
import sympy as sp
from matplotlib.figure import Figure
from scipy.spatial.transform import Rotation

import pendulum_kit as pk
from pendulum_kit.display.packing import pack_scene

a, w, L, m = sp.symbols("a w L m")
T = np.linspace(0, 2, 101)
BOB = sp.Matrix([L * sp.sin(a), -L * sp.cos(a)])


class Run:
    """The least that a scene needs: an angle `a` that grows at a rate `w`."""

    def __init__(self, **changes):
        self.t, self.asked = T, 0
        self.values = {"a": 1.5 * T, "w": 1.5, "L": 2, "m": 3} | changes

    def evaluate(self, formulas, states=None):
        self.asked += 1
        values = self.values | {symbol.name: value for symbol, value in (states or {}).items()}
        return pk.Formulas(f=formulas)(**values).f


def marks(scene, kind):
    return [mark for mark in scene.encode()["marks"] if mark["kind"] == kind]


def draw(scene, bob, a, L):
    scene.line((0, 0), bob, width=L, label="rod")
    scene.ball(bob, L / 10)
    scene.box((T, bob[1]), L, L / 2, angle=a)
    scene.spring((0, L), bob, width=L / 10)
    scene.arrow(bob, (a, 0), scale=1 / L)
    scene.angle((0, 0), 0, a, radius=L / 4, label="a")
    scene.ellipse(bob, (L, 0), (0, a))
    scene.path(*bob)
    scene.trail(bob, seconds=L)
    scene.floor(-L)
    scene.mass(bob, L)
    scene.vector(bob, (0, -a))
    scene.readout("a", a)
    plot = scene.plot("Angle", {"a": a, "L": L, "t": T}, x=bob[0], limits=(-L, L))
    plot.dot((a, L))
    scene.add(pk.Shape("box", length=L, width=L / 8, t=T, r=(bob[0], bob[1], 0)))
    return scene


def test_formulas_draw_what_their_values_would_and_are_evaluated_in_one_step():
    run, bob = Run(), np.array([2 * np.sin(1.5 * T), -2 * np.cos(1.5 * T)])
    with_formulas = draw(pk.Scene(run, x_limits=(-L, 2 * L)), BOB, a, L)
    with_arrays = draw(pk.Scene(t=T, x_limits=(-2, 4)), bob, 1.5 * T, 2.0)
    assert pack_scene(with_formulas.encode())[0] == pack_scene(with_arrays.encode())[0]
    assert pk.figure(with_formulas, time=1).axes and run.asked == 1


def test_a_formula_without_a_value_is_reported_at_the_line_that_drew_it():
    scene = pk.Scene(Run())
    scene.dot(BOB)
    scene.ball((sp.Symbol("typo"), 0))
    scene.trail(BOB)
    with pytest.raises(ValueError, match="typo") as caught:
        pk.show(scene)
    assert "typo" in traceback.extract_tb(caught.tb)[-1].line
    assert [mark["kind"] for mark in scene.encode()["marks"]] == ["disc", "trail"]


@pytest.mark.parametrize("kilograms", [1e-6, 1, 1e9])
def test_the_volume_of_a_mass_shows_it_and_fits_the_picture(kilograms):
    scene = pk.Scene(Run(m=kilograms))
    scene.mass((0, 0), m)
    scene.mass((L, 0), 8 * m)
    light, heavy = marks(scene, "disc")
    assert heavy["radius"] == pytest.approx(2 * light["radius"]) and 0.02 < heavy["radius"] < 0.2
    assert light["color"] != heavy["color"]


def test_vectors_of_one_unit_share_a_scale_that_a_spike_does_not_change():
    def drawn(spike):
        scene = pk.Scene(Run())
        scene.line((0, 0), BOB)
        scene.vector(BOB, (0, -m), unit="N")
        scene.vector((0, 0), (np.where(T == 1, spike, 6), 0), unit="N")
        scene.vector((0, 0), (0, 1000), unit="m/s")
        return scene

    weight, push, speed = (np.hypot(*mark["shift"]) for mark in marks(drawn(6e4), "arrow"))
    assert push[[0, 50]] / weight == pytest.approx([2, 2e4]) and speed == pytest.approx(push[0])
    assert np.array(drawn(6e4).encode()["bounds"]) == pytest.approx(
        np.array(drawn(6).encode()["bounds"])
    )


def test_a_ghost_is_drawn_to_the_scales_of_its_scene():
    scene, ghost = pk.Scene(Run()), pk.Scene(Run(m=6))
    for each in (scene, ghost):
        each.vector(BOB, (0, m), unit="N")
    scene.ghost(ghost)
    data = scene.encode()
    assert data["ghosts"][0]["marks"][0]["shift"][1] == 2 * data["marks"][0]["shift"][1]


def test_a_rod_and_a_mass_with_three_coordinates_reach_their_points():
    scene = pk.Scene(Run(a=np.where(T < 1.9, np.pi * T, np.nan)))
    tip = sp.Matrix([L * sp.cos(a), 0, L * sp.sin(a)])
    scene.line((0, 0, 0), tip)
    scene.mass(tip, m, label="m")
    scene.vector(tip, (0, -m, 0), label="mg")
    data = scene.encode()
    (rod, ball), shown = data["shapes"], T < 1.9
    expected = 2 * np.column_stack([np.cos(np.pi * T), 0 * T, np.sin(np.pi * T)])[shown]
    ends = Rotation.from_quat(rod["rotation"]).apply(rod["size"][:, :3] * [1, 0, 0])
    assert ends[shown] == pytest.approx(expected) and ball["position"][shown] == pytest.approx(
        expected
    )
    assert np.isnan(ball["position"][~shown, 0]).all() and not data["marks"]
    assert (ball["label"], data["arrows"][0]["label"]) == ("m", "mg")
    assert pack_scene(data) and pk.figure(scene, time=2).axes


@pytest.mark.parametrize("size", [0.01, 100])
def test_a_vector_reaches_out_of_the_shape_that_it_starts_in(size):
    scene = pk.Scene()
    scene.add(pk.Shape("sphere", length=size, r_shape=(-size / 2, 0, 0)))
    scene.vector((0, 0, 0), (0, 7, 0))
    assert size / 2 < scene.encode()["arrows"][0]["shift"][1] < size


def test_a_shape_follows_its_position_and_rotation_matrix():
    scene = pk.Scene(Run())
    scene.add(pk.Shape("box", length=L, r=sp.Matrix([0, a, 0]), R=sp.rot_ccw_axis3(a)))
    (box,) = scene.encode()["shapes"]
    assert box["position"][:, 1] == pytest.approx(1.5 * T)
    assert abs(box["rotation"][:, 2]) == pytest.approx(np.sin(0.75 * T))


def test_the_arrows_of_a_phase_portrait_are_tangent_to_its_orbits():
    scene = pk.Scene(Run())
    limits = {"x_limits": (-180, 180), "limits": (-3, 3)}
    scene.plot("Phase", w, x=sp.deg(a), **limits).field(sp.deg(w), -L * a)
    (path,) = scene.encode()["plots"][0]["marks"]
    tail, tip = np.array([np.radians(path["x"]), path["y"]]).reshape(2, -1, 6)[..., :2].T
    (angle, rate), (across, up) = (tail + tip).T / 2, (tip - tail).T
    assert np.isnan(angle).sum() == 1  # Nothing moves at the equilibrium.
    assert np.nanmax(abs(2 * angle * across + rate * up)) < 1e-9  # The energy does not change.
    assert np.nanmin(across * rate) >= 0


@pytest.mark.parametrize(
    ("log", "scales"),
    [("x", "log linear"), ("y", "linear log"), (True, "linear log"), ("xy", "log log")],
)
def test_log_names_its_axes(log, scales):
    scene = pk.Scene(t=T)
    scene.plot("Gain", T**2, x=T, log=log)
    (axes,) = pk.figure(scene).axes
    assert f"{axes.get_xscale()} {axes.get_yscale()}" == scales
    assert (scene.encode()["plots"][0]["bounds"][0][0] > 0) == (log in ("x", "xy"))


def test_a_run_alone_is_shown_as_plots_of_its_coordinates_and_outputs():
    t = sp.Symbol("t")
    x = sp.Function("x")(t)
    spring = pk.System([x.diff(t, 2) + w**2 * x], outputs={"force": -(w**2) * x})
    plots = pk.explore(lambda w: spring.simulate(w=w, x=1), {"w": (1, 3)}).scene.plots
    assert plots["force"].series["force"] == pytest.approx(-4 * np.cos(2 * plots["x"].x), abs=1e-6)
    assert [axes.get_title("left") for axes in pk.figure(spring.simulate(w=1)).axes] == list(plots)


@pytest.mark.parametrize(("page", "blocks"), [("player", 2), ("shapes", 1)])
def test_the_examples_in_the_manual_run(page, blocks):
    text = (Path(__file__).parents[2] / f"docs/{page}.md").read_text(encoding="utf-8")
    names = {}
    exec("".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL)[:blocks]), names)
    assert pack_scene(names["scene"].encode())[0] and names["scene"].trusted_until() == 10


def test_a_matplotlib_figure_can_go_under_sliders():
    def graph(k):
        figure = Figure(facecolor=(k, 0, 0))
        figure.add_subplot(title="Decay")
        return figure

    view = pk.explore(graph, {"k": (0, 1)})
    before = view.scene.encode()
    view.sliders["k"].value = 1
    assert before["description"] == "A figure: Decay."
    assert view.scene.encode()["marks"][0]["image"].key != before["marks"][0]["image"].key


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda: pk.Scene(T), r"pk.Scene\(t=times\)"),
        (lambda: pk.Scene(Run(), t=T), "either a run"),
        (lambda: pk.Scene().add(pk.Shape("box", length=L)), r"pk.Scene\(run\)"),
        (lambda: pk.Shape("box", length=L).vertices(), "placed by formulas"),
        (lambda: pk.Scene().mass((0, 0), -1), "must not be negative"),
        (lambda: pk.Scene().line((0, 0), (1, 1, 1)), r"beside \(x, y, z\)"),
        (lambda: pk.Scene().plot("y", 1, log="z"), '"x", "y" or "xy"'),
        (lambda: pk.Scene(Run()).plot("y", a).field(w, a), "one state against another"),
    ],
)
def test_bad_use_names_the_cause(action, message):
    with pytest.raises(ValueError, match=message):
        action()
