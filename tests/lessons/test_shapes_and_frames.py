import itertools
import re
from collections import Counter

import numpy as np
import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

import pendulum_kit as pk
from pendulum_kit.display.packing import pack_scene
from pendulum_kit.lessons import shapes_and_frames as kit
from pendulum_kit.lessons.shapes_and_frames import example, ghosts, part
from tests.lessons.editing import edited
from tests.lessons.reading import curves, notes, scene_of
from tests.lessons.running import lesson

# The Modelica Association's results for MultiBody.Examples.Elementary.DoublePendulum, 4.0.0.
TIMES = [0.5, 1, 1.5, 2, 2.5, 3]
PHI1 = [-1.51169, -2.91566, -1.48885, -0.03597, -2.20479, -2.31793]
PHI2 = [-0.55282, -0.51522, 1.36458, -0.90409, -0.98536, -1.73649]
WEIGHT = 13.86 * 9.80665


@pytest.fixture(scope="module")
def names():
    return lesson("04").names


def scene_at(explorer, **changes):
    return scene_of(lesson("04").explorers[explorer + 1], **changes)  # The opening is first.


def run(names, duration=5, **changes):
    return names["system"].simulate(duration=duration, **names["values"] | {"w": 0.06} | changes)


def extent(shape, t=0.0):
    return np.array([shape.vertices(t).min(axis=0), shape.vertices(t).max(axis=0)])


def drawn_angles(scene, times):
    """Read both angles off the bars themselves."""
    index = np.searchsorted(scene.t, times)
    one, two = (
        Rotation.from_quat(np.broadcast_to(bar["rotation"], (len(scene.t), 4))[index])
        for bar in scene.encode()["shapes"][1:3]
    )
    return one.as_rotvec()[:, 2], (one.inv() * two).as_rotvec()[:, 2]


def test_gallery_holds_all_eight_kinds_under_their_names(names):
    shapes = kit.gallery(names["shapes"]).encode()["shapes"]
    assert len({shape["kind"] for shape in shapes if shape["kind"] == shape["label"]}) == 8


def test_typeset_rotations_are_scipys_and_are_the_ones_drawn(names):
    for axis in "xyz":
        ours = np.array(names[f"R{axis}"](0.7), float)
        assert ours == pytest.approx(Rotation.from_euler(axis, 0.7).as_matrix())
        assert names[f"about_{axis}"]([0, 0.7])[1] == pytest.approx(ours)
        assert ours.T @ ours == pytest.approx(np.eye(3))


def test_three_boxes_rest_move_and_turn_as_described(names):
    at_rest = np.array([[0, -0.15, -0.5], [2, 0.15, 0.5]])
    assert extent(names["resting"]) == pytest.approx(at_rest)
    assert extent(names["moving"], 1.5) == pytest.approx(at_rest + np.array([1.5, 0, 0]))
    x, y, z = names["turning"].vertices(0).T
    assert names["turning"].vertices(0.5) == pytest.approx(np.column_stack([x, -z, y]))


def test_r_moves_the_circle_and_r_shape_resizes_it():
    def circle(**changes):
        points = scene_at(0, **changes).encode()["curves"][0]["points"][:-1]
        return [*points.mean(axis=0), np.linalg.norm(points[0] - points.mean(axis=0))]

    assert circle(r_x=-1, r_y=3) == pytest.approx([-1, 3, 0, circle()[3]])
    assert circle(shape_x=1, shape_y=-0.8) == pytest.approx([*circle()[:3], 1.7])
    assert circle(shape_x=-0.5, shape_y=0)[3] == pytest.approx(0)


def test_each_direction_slider_does_what_the_prompts_say():
    def axes(**changes):
        return np.reshape(scene_at(1, **changes).encode()["shapes"][0]["frame"], (3, 3))

    assert axes(width_x=1.5) == pytest.approx(axes())
    assert axes(length_y=1) == pytest.approx(Rotation.from_euler("z", np.pi / 4).apply(axes()))
    assert axes(width_y=1) == pytest.approx(Rotation.from_euler("x", -np.pi / 4).apply(axes()))


def test_aeroplane_flies_nose_first(names):
    body, nose = (shape.vertices(1.0).mean(axis=0) for shape in names["flying"][:2])
    velocity = np.array(names["circuit"][::2])[:, 31] - np.array(names["circuit"][::2])[:, 29]
    ahead = (nose - body)[::2]
    assert ahead / np.linalg.norm(ahead) == pytest.approx(velocity / np.linalg.norm(velocity))


def test_nose_ends_along_minus_z_in_one_order_and_up_in_the_other():
    bodies = scene_at(2).encode()["shapes"][::4]
    noses = [Rotation.from_quat(body["rotation"][-1]).apply((1, 0, 0)) for body in bodies]
    assert np.array(noses) == pytest.approx(np.array([(0, 0, -1), (0, 1, 0)]))


@pytest.mark.parametrize(("angle", "gap"), [(90, 120), (20, 6.9), (10, 1.7), (180, 0)])
def test_gap_between_orders_shrinks_as_the_square_and_closes_for_half_turns(angle, gap):
    assert f"is {gap:.1f}°" in scene_at(2, a=angle, b=angle).notes[0]


def test_bracket_is_a_closed_upright_part_in_metres(names):
    bracket = names["bracket"]
    expected = np.array([[-0.1, -0.116, -0.14], [0.1, 0.045, -0.04]])
    assert extent(bracket) == pytest.approx(expected, abs=1e-6)
    faces = bracket.vertices()[bracket.triangles].round(6)
    edges = Counter((tuple(f[i - 1]), tuple(f[i])) for f in faces for i in range(3))
    assert all(edges[end, start] == count for (start, end), count in edges.items())
    plate = np.pi * (45**2 / 2 - 20**2) + 100 * (45 + 75)
    volume = (30 * plate + 200 * 100 * 16) * 1e-9
    assert np.linalg.det(faces).sum() / 6 == pytest.approx(volume, rel=1e-3)


def test_bracket_is_written_again_if_lost_and_never_beside_the_notebook(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    part.bracket_file().unlink()
    assert part.bracket_file().is_file() and not list(tmp_path.iterdir())


def test_newton_and_euler_give_lagranges_equations(names):
    t, q = names["t"], [names["theta1"], names["theta2"]]
    lagrangian = names["kinetic"] - names["potential"]
    first, second = (lagrangian.diff(x.diff(t)).diff(t) - lagrangian.diff(x) for x in q)
    ours = names["A"] * names["accelerations"] + names["f"]
    assert pk.equivalent(ours[0] + ours[1], first + names["d"] * q[0].diff(t))
    assert pk.equivalent(ours[1], second)


def test_typeset_equations_are_tidy(names):
    assert names["A"].atoms(sp.sin, sp.cos) == {sp.cos(names["theta2"])}
    assert names["f"].atoms(sp.sin) == {sp.sin(names["theta2"])}


def test_derivation_and_the_kits_own_model_reproduce_the_modelica_table(names):
    assert list(zip(TIMES, PHI1, PHI2, strict=True)) == kit.MODELICA
    ours = example.example_system().simulate(duration=3, b=0, **example.EXAMPLE)
    assert ours.at(TIMES).F2y == pytest.approx(names["motion"].at(TIMES).F2y)
    for motion in (names["motion"], ours):
        assert motion.at(TIMES).theta1 == pytest.approx(PHI1, abs=1e-4)
        assert motion.at(TIMES).theta2 == pytest.approx(PHI2, abs=1e-4)
    assert names["fall"] == pytest.approx(names["motion"].lost[-1], abs=1e-6)


def test_sliders_start_exactly_on_modelicas_values(names):
    explorer = lesson("04").explorers[4]
    start = {name: widget.value for name, widget in explorer.sliders.items()}
    assert start | {"g": 9.80665} == names["values"] | {"theta1": 0, "theta2": 0}
    for widget in explorer.sliders.values():
        steps = (widget.value - widget.min) / widget.step
        assert steps == pytest.approx(round(steps), abs=1e-9)
    assert drawn_angles(explorer.scene, TIMES) == pytest.approx(np.array([PHI1, PHI2]), abs=1e-3)


def test_thin_bars_have_slightly_less_inertia_and_miss_the_table(names):
    m, L, w = names["m"], names["L"], names["w"]
    thick, thin = (float(names["inertia"].subs({m: 13.86, L: 0.5, w: x})) for x in (0.06, 0.001))
    assert thick == pytest.approx(0.292908) and round(100 * (1 - thin / thick), 1) == 1.4
    assert abs(names["thin"].at(3).theta2 - PHI2[-1]) > 0.3


def test_pin_pulls_down_at_release_and_later_lifts_ten_times_the_weight(names):
    force = run(names).F2y / WEIGHT
    assert round(force[0], 2) == -0.07 and 10 < force.max() < 11
    assert run(names, w=1e-6).F2y[0] / WEIGHT == pytest.approx(-1 / 14)
    alone = names["system"].derivative([0, 0, 0, 0], **names["values"] | {"m2": 1e-9, "w": 0.06})
    assert 1.49 < -0.5 * alone[1] / 9.80665 < 1.5


@pytest.mark.parametrize("changes", [{}, {"m1": 1, "L2": 0.1, "theta1": 80, "d": 0}])
def test_the_note_gives_the_true_peak_of_the_pins_force(names, changes):
    scene = scene_at(3, **changes)
    motion = run(names, **changes | {"theta1": np.radians(changes.get("theta1", 0))})
    finest = motion.at(np.linspace(0, 5, 50_001)).F2y.max()
    assert float(re.search(r"is (\d+) N", notes(scene))[1]) == pytest.approx(finest, rel=1e-3)


def test_the_player_is_told_how_long_a_chaotic_run_can_be_trusted():
    assert scene_at(3).trusted_until() == 5
    assert 1 < scene_at(3, L1=0.1, L2=0.1, theta1=80, theta2=40, d=0).trusted_until() < 5


def test_hanging_bars_stay_still_and_the_pin_carries_the_weight(names):
    assert run(names, theta1=-np.pi / 2).F2y == pytest.approx(WEIGHT)


def test_doubling_the_masses_matters_only_through_the_damper(names):
    def change(d):
        heavy = run(names, 3, d=d, m1=27.72, m2=27.72)
        return abs(heavy.theta2[-1] - run(names, 3, d=d).theta2[-1])

    assert change(0.1) > 0.1 and change(0) < 1e-6


def test_no_energy_is_lost_while_bar_1_is_still(names):
    motion = run(names, d=2)
    power, still = np.gradient(motion.lost, motion.t), np.abs(motion.theta1_dot) < 0.3
    assert still.sum() > 5 and power[still].max() < 0.02 * power.max()


def test_only_the_right_second_damper_keeps_the_energy_balance_and_a_large_one_locks(names):
    damper = names["practice"].damper
    right, wrong = (curves(ghosts.damper(a)) for a in (damper.expected, damper.mistakes[0].answer))
    assert np.ptp(right["sum"]) < 1e-3 < 1 < np.ptp(wrong["sum"])
    locked = curves(ghosts.damper(damper.expected, b=100))
    assert np.ptp(locked["θ₂"]) < 5 < 150 < np.ptp(locked["θ₁"])


def test_the_sliders_run_the_moments_and_draw_the_frames_in_the_cells():
    edits = {
        "(-h2).cross(F2)[2]": "(-h2).cross(F2)[2] - theta2.diff(t)",
        "r=2 * h1, R=R2": "r=h1, R=R2",
        "scene.trail(far_end)": 'scene.trail(centre2); scene.vector(2 * h1, F2, unit="N")',
    }
    skipped = ["pk.explore(place", "pk.explore(aim", "def both_orders", "pk.show(lesson"]
    (scene,) = (e.scene for e in edited("04", edits, skipped, until="explore(swing").explorers)
    assert np.abs(drawn_angles(scene, TIMES)[1] - PHI2).max() > 0.3
    drawn, usual = scene.encode(), scene_at(3).encode()
    assert [d["shapes"][2]["position"][0][0] for d in (drawn, usual)] == [0.25, 0.5]
    assert drawn["curves"][0]["points"][0] == pytest.approx([0.75, 0, 0]) and drawn["arrows"]


def test_exercise_answers_agree_with_the_shapes_and_the_derivation(names):
    practice = names["practice"]
    upright = {"length_direction": (0, 1, 0), "width_direction": (1, 0, 0)}
    baton = pk.Shape("cylinder", length=0.8, r_shape=practice.baton.expected, **upright)
    assert extent(baton).mean(axis=0) == pytest.approx(np.zeros(3), abs=1e-7)
    skew = {"length_direction": (0, 0, 2), "width_direction": (1, 0, 1), "r": (1, 0, 0)}
    box = pk.Shape("box", length=2, width=1, height=0.3, **skew)
    own = pk.Shape("box", length=2, width=1, height=0.3).vertices()
    index = np.linalg.norm(own - np.array([2, 0.5, 0.15]), axis=1).argmin()
    assert box.vertices()[index] == pytest.approx(practice.corner.expected)
    climb = practice.climb.expected.subs({names["psi"]: 1.1, names["alpha"]: 0.4})
    assert np.array(climb, float) == pytest.approx(
        Rotation.from_euler("YZ", [1.1, 0.4]).as_matrix()
    )
    alone = (-names["f"][0] / names["A"][0, 0]).subs({names["m2"]: 0, names["d"]: 0})
    assert practice.single.check(alone)


@pytest.mark.parametrize(
    ("exercise", "code", "verdict"),
    [
        ("baton", "baton_r_shape = sp.Matrix([0, -0.8 / 2, 0])", "right"),
        ("corner", "corner = np.array([1, 0, 0]) + np.array([0.5, 0.15, 2])", "right"),
        ("corner", "corner = (1.354, 0.15, 2.354)", "width direction taken as the width's axis"),
        ("corner", "corner = (0.5, -0.15, 2)", "cross product reversed"),
        ("beacon", "in_body = lambda p, r, R: np.linalg.solve(R, p - r)", "right"),
        ("beacon", "in_body = lambda p, r, R: (p - r) @ R", "right"),
        ("climb", "R_climb = Rz(alpha) * Ry(psi)", "world's axis for the body's"),
        ("damper", "damper_moments = (b * (spin2 - spin1), b * (spin1 - spin2))", "right"),
        ("damper", "damper_moments = (0, -b * spin2)", "absolute rate for relative"),
    ],
)
def test_answers_in_a_students_own_form_get_the_right_verdict(exercise, code, verdict):
    feedback = lesson("04").check(exercise, code)
    assert (feedback.cause or feedback.status) == verdict


@pytest.mark.parametrize("index", range(4))
def test_each_slider_change_is_small_at_the_defaults(index):
    assert len(pack_scene(scene_at(index).encode())[0]) < 100_000


@pytest.mark.parametrize("index", range(3))
def test_geometry_sliders_draw_at_an_end_and_at_zero(index):
    sliders = lesson("04").explorers[index + 1].sliders
    for setting in itertools.product(*({s.min, 0} for s in sliders.values())):
        scene = scene_at(index, **dict(zip(sliders, setting, strict=True)))
        assert (
            np.isfinite(scene.encode()["shapes"][0]["frame"]).all() and "nan" not in scene.notes[0]
        )


def assert_energy_adds_up(names, **setting):
    motion = run(names, **setting)
    m1, m2, L1, L2 = (setting[name] for name in ("m1", "m2", "L1", "L2"))
    scale = 9.80665 * (m1 * L1 + m2 * (2 * L1 + L2))
    assert np.abs(motion.energy + motion.lost - motion.energy[0]).max() < 1e-6 * scale


@settings(derandomize=True, max_examples=8, deadline=None)
@given(st.fixed_dictionaries({n: st.floats(s.min, s.max) for n, s in kit.sliders.items()}))
def test_energy_adds_up_and_the_bars_are_drawn_at_any_setting(names, shown):
    setting = {name: kit.sliders[name].in_si(value) for name, value in shown.items()}
    assert_energy_adds_up(names, **setting)
    drawn = np.ravel(drawn_angles(names["swing"](**setting), [0]))
    assert np.exp(1j * drawn) == pytest.approx(
        np.exp(1j * np.array([setting["theta1"], setting["theta2"]]))
    )
