"""Lesson 06: its derivation, its numbers, and what it asks students to try."""

import re

import numpy as np
import pytest
import sympy as sp
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from pytest import approx

import pendulum_kit as pk
from pendulum_kit.display.packing import pack_scene
from pendulum_kit.lessons.common.pendulum_drawing import towards
from pendulum_kit.lessons.steering import ghosts
from tests.lessons.editing import corner, edited, marks
from tests.lessons.reading import curves, notes, positions, scene_of
from tests.lessons.running import lesson

OPENING, REACH, DRAW, COMPARE, RESIST = range(5)
lengths, angles = st.floats(0.1, 2), st.floats(-np.pi, np.pi)


def name(variable):
    return lesson("06").names[variable]


def shown(player, **values):
    return scene_of(lesson("06").explorers[player], **values)


def follow(controller, curve="line", **values):
    curve = name("curves")[curve] if isinstance(curve, str) else curve
    return name(controller).follow(curve, **{"size": 0.88, **name("start"), **values})


def peak(run):
    return np.degrees(run.peak_speed)


@given(lengths, lengths, angles, st.floats(0.01, 3.13))
def test_a_target_inside_the_ring_has_the_kits_two_poses(L1, L2, theta1, theta2):
    arm = pk.TwoLinkArm(L1=L1, L2=L2)
    target = arm.tip(theta1, theta2)
    difference = np.subtract(name("poses")(*target, L1, L2), arm.inverse_kinematics(*target))
    assert np.exp(1j * difference) == approx(np.ones((2, 2)), abs=1e-7)


@given(lengths, lengths, angles, st.sampled_from([0, np.pi]))
def test_a_target_on_either_edge_has_one_pose(L1, L2, theta1, theta2):
    arm = pk.TwoLinkArm(L1=L1, L2=L2)
    (pose,) = name("poses")(*arm.tip(theta1, theta2), L1, L2)
    assert arm.tip(*pose) == approx(arm.tip(theta1, theta2), abs=1e-9)


def test_rounding_puts_the_edge_just_out_of_reach():
    assert 1 < float(lesson("06").printed.split()[0]) < 1 + 1e-14
    assert name("poses")(1.6, 0, 1, 0.6) == [(0, 0)]


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"X": 2, "Y": 0}, "reaches from 0.20 to 1.80 m"),
        ({"X": 0.1, "Y": 0}, "No pose"),
        ({"X": 0, "Y": -1.8}, "One pose"),
        ({"X": 0, "Y": 0, "L2": 1}, "Infinitely many"),
    ],
)
def test_the_note_counts_the_poses(values, words):
    assert words in shown(REACH, **values).notes[0]


def test_swapping_the_links_changes_only_the_shoulder():
    ours, swapped = name("poses")(1.1, 0.6, 1, 0.8)[0], name("poses")(1.1, 0.6, 0.8, 1)[0]
    assert ours[1] == approx(swapped[1]) and abs(ours[0] - swapped[0]) > 0.1


def test_the_sliders_run_and_draw_what_the_cells_derived():
    edits = {
        "sp.atan2(Y, X) - lead": "sp.atan2(Y, X) + lead",
        "J.adjugate() / determinant": "J.adjugate() / determinant / 2",
        "damping**2 * sp.eye(2)": "9 * damping**2 * sp.eye(2)",
        "torques = holding - J.T": "torques = holding + J.T",
        "J = tip.jacobian": "elbow = elbow + sp.Matrix([0, 1e-3])\nJ = tip.jacobian",
        "    lesson.report": '    scene.trail(elbow, color="blue")\n    lesson.report',
    }
    changed = edited("06", edits, without=["lesson.price"], until="def resist")
    scenes = [None, *(explorer.scene for explorer in changed.explorers)]
    assert scenes[REACH].notes != shown(REACH).notes
    for player, curve in [(DRAW, "Tracking error"), (COMPARE, "Tracking error")]:
        assert curves(scenes[player])[curve].max() > curves(shown(player))[curve].max() + 100
    assert not np.allclose(curves(scenes[RESIST])["τ₂"], curves(shown(RESIST))["τ₂"])
    moved, usual = (corner(marks(s, "line")[0], 1)[:, 0] for s in (scenes[DRAW], shown(DRAW)))
    assert moved - usual == approx([0, 1e-3]) and len(marks(scenes[DRAW], "trail")) == 2


@pytest.mark.parametrize("curve", ["line", "circle", "yours", "flower"])
def test_steering_passes_through_the_poses_of_inverse_kinematics(curve):
    if curve == "flower":
        phase = name("phase")
        curve = name("size") / 2 * sp.sin(2 * phase) * sp.Matrix([sp.cos(phase), sp.sin(phase)])
    run = follow("exact", curve, size=0.7)
    poses = [pk.TwoLinkArm().inverse_kinematics(*goal)[1] for goal in run.goal.T]
    assert run.t[-1] == 4
    assert np.allclose(np.transpose(poses), [run.theta1, run.theta2], rtol=0, atol=1e-6)


def test_the_elbow_stops_nearest_and_furthest_and_the_other_pose_reverses_it():
    ours = follow("exact", "circle", size=0.7)
    distance = np.hypot(*ours.tip)
    assert ours.rates[1][[distance.argmin(), distance.argmax()]] == approx([0, 0], abs=0.03)
    other = follow("exact", "circle", size=0.7, theta1=np.radians(-48.2), theta2=np.radians(120))
    assert np.allclose(other.path, ours.path, atol=1e-3)
    assert np.allclose(np.interp(ours.t, other.t, other.rates[1]), -ours.rates[1], atol=2e-3)


def test_the_three_methods_print_the_same_pose():
    assert len({line[8:] for line in lesson("06").printed.splitlines()[-3:]}) == 1


def test_the_elbow_races_as_a_steady_pen_nears_the_edge():
    run = name("stretch")
    elbow = np.degrees(run.rates[1])
    assert np.hypot(*np.diff(run.tip)) / np.diff(run.t) == approx(0.22, abs=1e-3)
    assert 1.8 - np.hypot(*run.tip[:, -1]) == approx(0.004, abs=5e-4)
    assert round(elbow[0]) == 17 and elbow[-1] > 200 and round(peak(run)) == 246


@pytest.mark.parametrize("size", [0.89, 1.2])
def test_the_exact_arm_runs_away_at_the_edge_and_the_damped_one_does_not(size):
    exact, damped = follow("exact", size=size), follow("damped", size=size, damping=0.1)
    assert exact.ran_away and np.hypot(*exact.tip[:, -1]) == approx(1.8, abs=1e-3)
    assert not damped.ran_away and damped.t[-1] == 4
    assert "passes 1000 rad/s" in shown(COMPARE, size=size).notes[1]


@pytest.mark.parametrize("damping", [0.003, 0.01, 0.1])
def test_a_line_out_of_the_ring_takes_the_damped_arm_to_its_ceiling(damping):
    scene = shown(COMPARE, size=1.2, damping=damping)
    noted = float(re.search(r"joint speed peaks at (\d+)", notes(scene))[1])
    # The line is not quite along the arm, so only nearly all of its speed is outwards.
    assert noted == approx(np.degrees(0.3 / (2 * damping)), rel=0.01)
    assert curves(scene)["Joint speed |ω|"].max() == approx(noted, abs=0.5)
    assert damping != 0.003 or noted == 2865
    assert "leaves the ring" in notes(scene) and "leaves" not in notes(shown(COMPARE))


def test_the_singular_values_are_the_half_axes_of_the_velocity_ellipse():
    printed = np.array(re.findall(r"σ\d = ([\d.]+)", lesson("06").printed), float).reshape(4, 2)
    for degrees, pair in zip([90, 30, 10, 1], printed, strict=True):
        J = pk.TwoLinkArm().jacobian(0, np.radians(degrees))
        speeds = np.hypot(*J @ towards(np.linspace(0, np.pi, 20_000)))
        assert pair == approx([speeds.max(), speeds.min()], abs=6e-4)


def test_damping_buys_calm_at_a_rising_price():
    runs = {run.damping: run for run in name("runs")}
    errors, peaks = np.transpose([(run.error.max(), peak(run)) for run in runs.values()])
    bargains = -np.diff(peaks) / np.diff(errors)
    assert (bargains > 0).all() and (np.diff(bargains) < 0).all()
    assert runs[0.03].error.max() == approx(0.006, abs=5e-4)
    assert 0.5 < peak(runs[0.03]) / 246 < 0.56


def test_damped_rates_solve_the_least_squares_problem():
    run = follow("damped", damping=0.2)
    for i in range(0, len(run.t), 40):
        stacked = np.vstack(
            [pk.TwoLinkArm().jacobian(run.theta1[i], run.theta2[i]), 0.2 * np.eye(2)]
        )
        assert run.rates[:, i] == approx(np.linalg.lstsq(stacked, [0.22, 0, 0, 0], rcond=None)[0])


def test_the_damped_determinant_has_no_negative_term():
    damping, r_squared = name("damping"), name("distance_squared").rhs
    terms = name("determinant") ** 2 + damping**2 * (r_squared + name("L2") ** 2) + damping**4
    assert pk.equivalent(name("A").det(), terms)


def test_a_damped_arm_leaves_its_circle_open_and_may_never_start():
    assert follow("damped", "circle", damping=0.3).error[-1] > 0.02
    assert abs(follow("damped", size=1.2, damping=0.1).theta2[-1]) < np.radians(5)
    assert peak(follow("damped", theta1=0, theta2=0, damping=0.1)) == 0
    assert "cannot start" in shown(DRAW, theta2=0).notes[0]


def test_feedback_shrinks_the_error_and_a_larger_gain_costs_speed():
    said = [notes(ghosts.feedback(name("practice").feedback.expected, k)) for k in (0, 5, 50)]
    speeds, errors = np.array([re.findall(r"\d[\d.]*", note)[:2] for note in said], float).T
    assert (np.diff(errors) < 0).all() and (np.diff(speeds) > 0).all()
    assert said[0].endswith(shown(COMPARE).notes[0].partition("arm's")[2])


def test_the_right_elbow_rate_keeps_the_pen_on_its_line():
    scene = ghosts.outwards(name("practice").outwards.expected)
    assert scene.t[-1] == 4 and curves(scene)["Tracking error"].max() < 1e-3


@pytest.mark.parametrize(
    "formula",
    [
        "-v * sp.sqrt(distance_squared.rhs) / determinant",
        "-v * sp.sqrt(tip.dot(tip)) / J.det()",
        "(J_inverse * tip * v / r)[1]",
        "sp.solve(2 * r * v + 2 * determinant * sp.Symbol('w'), sp.Symbol('w'))",
    ],
)
def test_the_elbow_rate_is_right_with_the_distance_named_or_written_out(formula):
    feedback = lesson("06").check("outwards", f"elbow_rate = {formula}")
    assert feedback, feedback.message


def test_the_other_pose_is_the_kits_other_pose():
    arm = pk.TwoLinkArm()
    other = name("practice").mirror.expected(0.3, 0.9, 1, 0.8)
    assert other == approx(arm.inverse_kinematics(*arm.tip(0.3, 0.9))[1])


def test_the_force_on_the_peg_needs_the_given_torques():
    values = {name("tau1"): 10, name("tau2"): 4, name("L1"): 1, name("L2"): 0.8}
    force = np.array(name("practice").wall.expected.subs(values), float).ravel()
    assert pk.TwoLinkArm().jacobian(0, np.pi / 2).T @ force == approx([10, 4])


def statics(**values):
    east, north = 30 * name("east"), 30 * name("north")
    return name("statics")(P_x=east, P_y=north, tau1=east, tau2=north, g=9.8, **values)


@given(lengths, lengths, angles, angles, st.floats(0, 10), st.floats(0, 10))
def test_a_push_on_the_force_ellipse_takes_the_motors_to_their_limit(L1, L2, a, b, m1, m2):
    assume(abs(np.sin(b)) > 1e-3)
    arm = pk.TwoLinkArm(L1=L1, L2=L2, m1=m1, m2=m2)
    run = statics(L1=L1, L2=L2, theta1=a, theta2=b, m1=m1, m2=m2)
    holding, transpose = arm.holding_torques(a, b)[:, None], arm.jacobian(a, b).T
    assert np.allclose(np.hypot(*(holding - transpose @ run.bearable)), 30)
    assert np.allclose(run.torques, holding - transpose @ [run.P_x, run.P_y])


def test_the_arm_is_weakest_where_it_is_fastest():
    run = statics(L1=1, L2=0.8, theta1=0.9, theta2=-1.2, m1=0, m2=0)
    weakest = run.bearable[:, np.hypot(*run.bearable).argmin()]
    fastest = np.linalg.svd(run.J[..., 0])[0][:, 0]
    assert abs(weakest @ fastest) == approx(np.hypot(*weakest), rel=2e-3)


def test_mass_at_the_tip_lifts_the_force_ellipse_until_the_arm_cannot_hold_itself():
    light, heavy = (statics(L1=1, L2=0.8, theta1=0.9, theta2=-1.2, m1=1, m2=m) for m in (0, 1))
    assert np.allclose((heavy.bearable - light.bearable).T, [0, 9.8])
    before, after = (curves(shown(RESIST, m2=m2, push=0))["|τ|"][0] for m2 in (1.9, 2))
    assert before < 30 < after


def is_drawable(scene):
    data = scene.encode()
    bounds = [data["bounds"], *(plot["bounds"] for plot in data["plots"])]
    return np.isfinite(bounds).all() and len(pack_scene(data)[0]) > 0


@pytest.mark.parametrize("player", [OPENING, REACH, DRAW, COMPARE, RESIST])
def test_corners_of_the_sliders_can_be_drawn(player):
    sliders, random = lesson("06").explorers[player].sliders, np.random.default_rng(player)
    ends = {key: (s.min, s.max) for key, s in sliders.items() if key not in ("curve", "damping")}
    for _ in range(6):
        assert is_drawable(shown(player, **{key: random.choice(end) for key, end in ends.items()}))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("curve", ["circle", "yours"])
def test_a_folded_arm_cannot_start_even_on_a_curve_that_sets_off_across_it(curve):
    run = follow("exact", curve, theta1=0, theta2=np.pi, size=1.5)
    assert "cannot start" in notes(name("lesson").drawing(run))


@settings(max_examples=15)
@given(lengths, lengths, angles, angles, st.floats(0.05, 1.5), st.floats(0.003, 1), st.data())
def test_any_setting_is_followed_or_stopped_at_an_edge(L1, L2, a, b, size, damping, data):
    curve = data.draw(st.sampled_from(["line", "circle", "yours"]))
    values = {"L1": L1, "L2": L2, "theta1": a, "theta2": b, "size": size, "damping": damping}
    exact, damped = follow("exact", curve, **values), follow("damped", curve, **values)
    assert exact.error.max() < 1e-5
    if exact.ran_away:
        distance = np.hypot(*exact.tip[:, -1])
        assert min(L1 + L2 - distance, distance - abs(L1 - L2)) < 0.005
    fastest = size / 4 * {"line": 1, "circle": np.pi, "yours": np.pi * 2**0.5}[curve]
    assert damped.t[-1] == 4 and np.radians(peak(damped)) <= fastest / (2 * damping) * (1 + 1e-9)
    scene = name("lesson").comparison(damped, exact)
    assert is_drawable(scene)

    t = np.linspace(0, 4, 8001)
    place = pk.Formulas(at=name("curves")[curve])(t=t, size=size).at
    distance = np.hypot(*(place - place[:, :1] + exact.tip[:, :1]))
    excess = max(distance.max() - L1 - L2, abs(L1 - L2) - distance.min())
    if abs(excess) > 1e-4:
        assert ("leaves the ring" in notes(scene)) == (excess > 0)
        assert exact.ran_away or excess < 0


@settings(max_examples=15)
@given(st.data())
def test_the_share_of_directions_borne_is_true_at_any_setting(data):
    values = data.draw(positions(name("lesson").push_sliders))
    arm = pk.TwoLinkArm(**{key: values[key] for key in ("m1", "m2", "L1", "L2")})
    pose = np.radians([values["theta1"], values["theta2"]])
    pushes = values["push"] * towards(np.linspace(0, 2 * np.pi, 20_000))
    torques = arm.holding_torques(*pose)[:, None] - arm.jacobian(*pose).T @ pushes
    borne = [np.mean(np.hypot(*torques) <= 30 + slack) for slack in (-1e-6, 1e-6)]
    said = re.search(r"from (every|no|about (\d+))", notes(shown(RESIST, **values)))
    share = {"every": 1, "no": 0}.get(said[1]) if said[2] is None else int(said[2]) / 100
    assert borne[0] - 0.01 <= share <= borne[1] + 0.01


@pytest.mark.parametrize(
    ("curve", "words"),
    [
        ("[t, sp.Symbol('height')]", "No value was given for height"),
        ("[t / 9, sp.sqrt(1 - t) / 9]", "no value at t = 1 s"),
        ("[t / 9, sp.sign(t - 2) / 10]", "jumps by 0.2 m at t = 2.0 s"),
        ("[t / 9, sp.floor(t) / 10]", "jumps by 0.1 m at t = 1.0 s"),
        ("[t / 9, sp.Mod(t, 3) / 10]", "jumps by 0.3 m at t = 3.0 s"),
        ("[t / 9, sp.Piecewise((0, t < 2), (0.1, True))]", "jumps by 0.1 m"),
        ("[t, sp.I * t]", "real formulas in t"),
        ("[t, theta1]", "real formulas in t"),
        *((curve, "column of two") for curve in ["[t, t, t]", "t", "...", "'xy'", "[t, (1, 2)]"]),
    ],
)
def test_a_curve_that_cannot_be_followed_says_why(curve, words):
    with pytest.raises(ValueError, match=words):
        name("exact").follow(eval(curve, lesson("06").names), size=1, **name("start"))


@pytest.mark.parametrize(
    "y", ["sp.sign(t - 2) * (t - 2) / 9", "sp.Abs(sp.frac(t) - 0.5) / 4", "sp.Max(t, 2) / 9"]
)
def test_a_curve_with_corners_is_followed_exactly(y):
    run = follow("exact", (name("t") / 9, eval(y, lesson("06").names)))
    assert run.t[-1] == 4 and run.worst_error < 1e-6 and np.ptp(run.tip[1]) > 0.1


def test_a_slider_move_sends_under_100_kB():
    for explorer in lesson("06").explorers:
        assert len(pack_scene(explorer.scene.encode())[0]) < 100_000
