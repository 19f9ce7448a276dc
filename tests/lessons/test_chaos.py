"""Lesson 05: its derivation, the numbers in its prose, the fan and the flip map."""

import re
from itertools import product

import numpy as np
import pytest
import sympy as sp
from numpy import radians

import pendulum_kit as pk
from pendulum_kit.display.packing import pack_scene
from pendulum_kit.lessons import chaos
from pendulum_kit.lessons.chaos import FlipMap, flip_times, ghosts
from pendulum_kit.lessons.chaos import flips as chaos_map
from pendulum_kit.lessons.chaos.flip_times import first_flip
from tests.lessons.editing import corner, edited, marks
from tests.lessons.pendulums import by_momenta, random_bodies, trust_of
from tests.lessons.running import lesson

BODIES = {"m1": 2, "m2": 1, "L1": 1, "L2": 1.5}
UNIT = {"m1": 1, "m2": 1, "L1": 1, "L2": 1, "g": 9.8}
HIGH = radians(130)


@pytest.fixture(scope="module")
def n():
    return lesson("05").names


def with_torque(n, torque, **options):
    """The lesson's system with a further torque on rod 1."""
    return pk.System(n["equations"] - sp.Matrix([torque, 0]), rates=["omega1", "omega2"], **options)


def numbers(text):
    return [float(x) for x in re.findall(r"(?<![\w.])-?\d+(?:\.\d+)?(?:e-?\d+)?", text)]


def curves(scene, plot=0, ghost=False):
    data = scene.encode()
    data = data["ghosts"][0] if ghost else data
    return np.array([series["y"] for series in data["plots"][plot]["series"]])


def fan_at(n, angle=130, nudge=1e-3, L1=1, L2=1.5):
    """Return the fan's time together and its growth rate, as its notes give them."""
    scene = n["fan"](radians(angle), radians(angle), nudge, duration=12, L1=L1, L2=L2)
    return [numbers(note)[0] for note in scene.notes]


def mode_errors(n, degrees, **bodies):
    return np.array(numbers(n["in_each_mode"](radians(degrees), **BODIES | bodies).notes[0])[::2])


def test_lagrange_equals_newton(n):
    assert n["leftover"] == sp.zeros(2, 1) != n["difference"]
    assert numbers(lesson("05").printed.splitlines()[-1])[1] < 1e-8


def test_newtons_other_two_components_only_fix_the_tensions(n):
    rows = sp.Matrix([(n["bob1"] + n["bob2"]).dot(n["along1"]), n["bob2"].dot(n["along2"])])
    assert pk.equivalent(rows.jacobian([n["T1"], n["T2"]]), sp.eye(2))


def test_opening_pendulums_start_within_a_millimetre_and_part_after_five_seconds():
    data = chaos.opening().encode()
    tips = np.array([mark["points"][2] for mark in data["marks"] if mark["kind"] == "line"])
    spread = np.linalg.norm(tips - tips[0], axis=1).max(axis=0)
    assert len(tips) == 5 and spread[0] <= 1e-3
    assert spread[data["t"] < 5].max() < 0.15 and spread[data["t"] < 8].max() > 1


def test_modes_are_those_of_the_worked_example():
    assert numbers(" ".join(lesson("05").printed.splitlines()[:2])) == [2.2136, 2, 4.4272, -1]


def test_equal_bobs_and_rods_have_the_textbook_modes(n):
    scene = n["in_each_mode"](radians(1), m1=1, m2=1, L1=1, L2=1)
    for plot, sign in enumerate((1, -1)):
        wave = np.cos(np.sqrt(9.8 * (2 - sign * np.sqrt(2))) * scene.t)
        assert curves(scene, plot) == pytest.approx(np.outer([2**-0.5, sign], wave), abs=0.02)


def test_rods_that_start_in_line_do_not_stay_in_line(n):
    run = n["system"].simulate(theta1=radians(5), theta2=radians(5), **n["values"])
    assert np.abs(run.theta2 - run.theta1).max() > radians(5)


def test_linear_theory_fails_as_the_amplitude_squared_and_first_in_the_fast_mode(n):
    assert mode_errors(n, 10) / mode_errors(n, 5) == pytest.approx([4, 4], rel=0.05)
    slow, fast = mode_errors(n, 45)
    assert fast > 100 and slow < 15
    scene = n["in_each_mode"](radians(10), **BODIES)
    assert [np.ptp(curves(scene, plot)[:, 0]) for plot in (0, 1)] == pytest.approx([5, 20])


def test_real_pendulum_runs_late_in_both_modes(n):
    scene = n["in_each_mode"](radians(25), **BODIES)
    for plot in (0, 1):
        real, theory = (curves(scene, plot, ghost)[0] for ghost in (False, True))
        third_crossings = [np.flatnonzero(np.diff(np.sign(y)))[2] for y in (real, theory)]
        assert third_crossings[0] > third_crossings[1]


def test_heavy_lower_bob_stays_still_in_a_very_fast_mode(n):
    scene = n["in_each_mode"](radians(10), **BODIES | {"m1": 0.1, "m2": 10})
    x1, x2 = np.cumsum([[1], [1.5]] * np.sin(radians(curves(scene, 1))), axis=0)
    assert numbers(scene.notes[0])[3] > 30 and np.ptp(x2) < 0.05 * np.ptp(x1)


def test_gap_grows_tenfold_in_two_seconds_only_from_the_high_start(n):
    gentle, wild = (n["growth_rate"](np.linspace(0, 15, 901), gap) for gap in n["gaps"].values())
    assert abs(gentle) < 0.05
    assert np.log(10) / wild == pytest.approx(2, abs=0.2)
    assert np.log(2) / wild == pytest.approx(0.6, abs=0.05)
    assert 60 * wild / np.log(10) == pytest.approx(30, abs=3)  # Digits needed for a minute.


def test_gentle_twins_drift_in_proportion_to_time(n):
    start = {"theta1": np.pi / 6, "duration": 400, **n["values"]}
    t = np.linspace(0, 400, 2401)
    a, b = (n["system"].simulate(theta2=np.pi / 4 + d, **start).at(t) for d in (0, 1e-4))
    gap = n["separation"](a, b)
    assert gap.max() / gap[t <= 200].max() == pytest.approx(2, rel=0.15)


def test_a_thousand_times_the_care_buys_twice_the_time(n):
    (short, rate), (long, same_rate) = fan_at(n), fan_at(n, nudge=1e-6)
    assert (round(short), round(long)) == (5, 11)
    assert [same_rate, fan_at(n, nudge=1e-5)[1]] == pytest.approx([rate, rate], rel=0.15)
    assert round(n["practice"].ahead.expected(1e-10, 0.1, 1.2)) == 17


def test_fan_opens_from_90_degrees_but_not_from_70(n):
    assert fan_at(n, 90)[0] < 12 == fan_at(n, 70)[0]


def test_quarter_length_rods_double_the_growth_rate(n):
    assert fan_at(n, L1=0.25, L2=0.375)[1] == pytest.approx(2 * fan_at(n)[1], rel=0.05)


@pytest.mark.parametrize("seed", range(3))
def test_fan_is_drawn_truly_and_parts_when_its_note_says_at_any_setting(n, seed):
    random = np.random.default_rng(seed)
    (L1, L2), (theta1, theta2) = random.uniform(0.25, 3, 2), random.uniform(2, np.pi, 2)
    nudge = 10 ** random.uniform(-5, -2)
    scene = n["fan"](theta1, theta2, nudge, duration=6, L1=L1, L2=L2)
    first, last = (
        by_momenta(theta1, start, 6, n["values"] | {"L1": L1, "L2": L2}).sol(scene.t)[:2]
        for start in (theta2, theta2 + nudge)
    )
    parting = np.append(np.hypot(*(first - last))[:-1] > 0.1, True).argmax()
    assert numbers(scene.notes[0])[0] == pytest.approx(scene.t[parting], abs=0.07)
    x = corner(marks(scene, "line")[-1], 2)[0]
    assert x[:parting] == pytest.approx(([L1, L2] @ np.sin(last))[:parting], abs=1e-3)


@pytest.mark.parametrize("seed", range(2))
def test_error_of_the_linear_theory_is_its_true_maximum(n, seed):
    random = np.random.default_rng(seed)
    bodies, degrees = random_bodies(random), random.uniform(20, 120)
    theory, expected = n["modes"](g=9.8, **bodies), []
    for frequency, ratio in [(theory.slow, theory.slow_ratio), (theory.fast, theory.fast_ratio)]:
        start = radians(degrees) * np.array([1, ratio]) / max(1, abs(ratio))
        t = np.linspace(0, 2 * np.pi / frequency, 5001)
        truth = by_momenta(*start, t[-1], bodies | {"g": 9.8}).sol(t)[:2]
        expected.append(np.abs(truth - np.outer(start, np.cos(frequency * t))).max())
    percent = 100 * np.array(expected) / radians(degrees)
    assert mode_errors(n, degrees, **bodies) == pytest.approx(percent, abs=0.051)


def test_every_player_says_how_long_it_is_trusted(n):
    opening, *others = (trust_of(explorer.scene) for explorer in lesson("05").explorers)
    assert opening == 8 and others == [6, 8, 10, 10]
    assert 15 < trust_of(chaos.trust(n["best"], n["runs"], n["separation"], n["values"])) < 24
    assert trust_of(n["in_each_mode"](radians(120), m1=2, m2=10, L1=0.1, L2=0.1)) < 6
    assert trust_of(n["fan"](HIGH, HIGH, 1e-3, duration=8, L1=0.25, L2=0.25)) < 8


def test_fan_follows_hamiltons_equations_and_resolves_the_smallest_nudge(n):
    starts = [HIGH, HIGH + 1e-7]
    runs = chaos.release(n["system"], theta1=HIGH, theta2=starts, duration=6, **n["values"])
    a, b = (by_momenta(HIGH, start, 6, n["values"]).sol(runs[0].t)[:2] for start in starts)
    assert np.array([runs[0].theta1, runs[0].theta2]) == pytest.approx(a, abs=1e-4)
    assert n["separation"](*runs) == pytest.approx(np.hypot(*(a - b)), rel=0.01)


@pytest.mark.parametrize("duration", [8, 12])
def test_fan_from_the_high_start_is_right_to_its_last_frame(n, duration):
    starts = HIGH + np.linspace(0, 1e-3, 5)
    runs = chaos.release(n["system"], theta1=HIGH, theta2=starts, duration=duration, **n["values"])
    for run, start in zip(runs[::4], starts[::4], strict=True):
        truth = by_momenta(HIGH, start, duration, n["values"]).sol(run.t)[:2]
        assert run.t[-1] == duration and np.abs([run.theta1, run.theta2] - truth).max() < 0.05


def test_two_digits_add_a_few_seconds_and_steady_energy_proves_nothing(n):
    rows = [numbers(row) for row in lesson("05").printed.splitlines() if "Tolerance" in row]
    _, good, drift = np.transpose(rows)
    assert (np.diff(good) > 1).all() and 2.4 < np.diff(good).mean() < 5
    assert drift[-1] < 1e-6 and good[-1] < 23
    truth = by_momenta(HIGH, HIGH, 24, n["values"]).sol(n["frames"])
    best_error, blue_error = (np.abs(r.theta2 - truth[1]) for r in (n["best"], n["runs"][1e-10]))
    assert best_error[n["frames"] <= 16].max() < 0.01 and blue_error.max() > 0.1


def test_energy_forbids_the_region_that_the_lesson_derives(n):
    flips = n["flips"]
    theta1, theta2 = np.meshgrid(flips.angles, flips.angles)
    assert flips.times.shape == (100, 100) and not np.isnan(flips.times).any() and flips.symmetric
    assert (flips.forbidden == (2 * np.cos(theta1) + np.cos(theta2) > 1)).all()
    x, y = np.hstack(flips.boundary)
    assert 2 * np.cos(x) + np.cos(y) == pytest.approx(1, abs=2e-3)
    assert [np.ptp(x), np.ptp(y)] == pytest.approx([np.pi, 2 * np.pi], abs=0.01)
    assert n["practice"].barrier.expected(**UNIT) == pytest.approx(19.6)


def test_enough_energy_does_not_guarantee_a_flip(n):
    theta1, theta2 = np.meshgrid(n["flips"].angles, n["flips"].angles)
    assert np.isinf(n["flips"].times[2 * np.cos(theta1) + np.cos(theta2) < -0.5]).sum() > 20


def test_map_agrees_with_hamiltons_equations(n):
    def over(t, state):
        return max(abs(state[0]), abs(state[1])) - np.pi

    over.terminal = True
    flips = n["flips"]
    for row, column in np.random.default_rng(1).integers(100, size=(8, 2)):
        (found,) = by_momenta(flips.angles[column], flips.angles[row], 10, UNIT, [over]).t_events
        assert flips.times[row, column] == pytest.approx([*found, np.inf][0], abs=1e-3)


def test_rod_that_just_passes_the_top_between_samples_has_flipped():
    def sample(t):
        return np.array([[0], [0], [np.pi + 1e-4 - t**2], [-2 * t], [t]])

    assert flip_times._crossings(sample(-0.02), sample(0.02)) == pytest.approx(-0.01, abs=1e-4)


@pytest.mark.parametrize(
    ("torque", "symmetric", "skips"),
    [
        (lambda n: -0.5 * n["theta1"].diff(n["t"]), True, True),
        (lambda n: 1.5 * n["theta1"].diff(n["t"]), True, False),
        (lambda n: 8 * sp.sin(2.4 * n["t"]), False, False),
        (lambda n: -0.3 * sp.Max(n["theta1"].diff(n["t"]), 0), False, True),
    ],
    ids=["damped", "self-excited", "driven", "damped one way"],
)
def test_map_takes_only_the_shortcuts_that_its_equations_allow(n, torque, symmetric, skips):
    system = with_torque(n, torque(n))
    flips = FlipMap(system, n["energy"], size=4, duration=3, **UNIT)
    flips.compute()
    assert (flips.symmetric, flips.forbidden.any(), bool(flips.boundary)) == (
        symmetric, skips, skips,
    )  # fmt: skip
    singly = [
        first_flip(system.simulate(theta1=theta1, theta2=theta2, duration=3, **UNIT))
        for theta2, theta1 in product(flips.angles, repeat=2)
    ]
    assert flips.times.ravel() == pytest.approx(singly, abs=1e-3)


def test_interrupted_map_keeps_its_work_says_so_and_carries_on(n, monkeypatch):
    said = []

    def report(share, text):
        said.append((share, text))
        if len(said) == 8:
            raise KeyboardInterrupt

    monkeypatch.setattr(chaos_map, "_progress_bar", lambda: report)
    monkeypatch.setattr(chaos_map, "_CHUNK", 100)
    flips = FlipMap(n["system"], n["energy"], size=20, **UNIT)
    whole = n["flips"].times[2::5, 2::5]  # The same starts.
    flips.compute()
    done = ~np.isnan(flips.times)
    assert said[-1][1].startswith(f"Stopped. {done.sum()} of 400")
    assert np.isfinite(flips.times).any() and not done.all()
    assert flips.times[done] == pytest.approx(whole[done], abs=1e-3)
    assert "others are blank" in chaos.flip_map(flips, n["best"]).notes[0]
    flips.compute()
    assert flips.times == pytest.approx(whole, abs=1e-3) and said[-1][0] == 1


@pytest.mark.parametrize(
    ("start", "words"),
    [
        ((124.2, -5.4), r"rod 2 goes over the top at (3\.\d\d) s. The map.* \1 s"),
        ((178.2, -88.2), "rod 1"),
        ((30.6, 45), "too little energy"),
        ((88.2, 91.8), "this run has none in 10 s"),
        ((125, -5), r"over the top at [\d.]+ s\.$"),
    ],
)
def test_picked_start_is_told_its_fate(n, start, words):
    assert re.search(words, n["pick"](*radians(start)).notes[0])


def test_run_that_disagrees_with_the_map_says_so(n):
    start = dict(zip(("theta1", "theta2"), radians([124.2, -5.4]), strict=True))
    heavier = n["system"].simulate(**start, **UNIT | {"g": 12})
    assert "disagree" in chaos.flip_map(n["flips"], heavier).notes[0]


@pytest.mark.parametrize("size", [2, 7, 128, 300])
def test_map_sliders_stop_on_its_starts(n, size):
    flips = FlipMap(n["system"], n["energy"], size=size, **UNIT)
    for slider in flips.sliders.values():
        assert radians(slider.min + slider.step * np.arange(size)) == pytest.approx(flips.angles)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"size": 10.5}, "size must be a whole number"),
        ({"size": 10**6}, "size must be a whole number"),
        ({"duration": -1}, "duration"),
        ({"L1": 0}, "L1"),
        ({"L3": 1}, "no value called L3"),
    ],
)
def test_bad_map_settings_are_named(n, change, cause):
    with pytest.raises(ValueError, match=cause):
        FlipMap(n["system"], n["energy"], **UNIT | change)


def test_map_refuses_a_system_whose_events_it_would_ignore(n):
    theta1, rate = n["theta1"], n["theta1"].diff(n["t"])
    wall = pk.Event(name="wall", when=theta1 < -1, then={rate: -rate})
    with pytest.raises(ValueError, match="cannot follow events"):
        FlipMap(with_torque(n, 0, events=[wall]), n["energy"], **UNIT)


def test_equations_with_no_value_stop_the_fan_and_the_map_plainly(n):
    system = with_torque(n, sp.sqrt(1 - n["theta1"].diff(n["t"]) ** 2))
    with pytest.raises(pk.SolverError, match="no real value"):
        chaos.release(system, theta1=2, theta2=[1, 2], **UNIT)
    with pytest.raises(pk.SolverError, match="gave up"):
        FlipMap(system, n["energy"], size=4, **UNIT).compute()


def test_edits_to_the_potential_and_a_position_change_the_modes_the_fan_and_the_map(n):
    potential = "potential = m1 * g * r1[1] + m2 * g * r2[1]"
    edits = {
        potential: f"{potential} + 10 * (theta2 - theta1) ** 2 / 2",
        "size=100": "size=20",
        "L2 * along2\n": "L2 * along2 + sp.Matrix([1, 0])\n",
        "    times, gap = runs": "        scene.trail(place2, seconds=0.3)\n    times, gap = runs",
    }
    skipped = ["newton", "leftover", "best", "flips.compute", "pk.show(lesson.trust"]
    sprung = edited("05", edits, skipped, until="def pick")
    for before, after in zip(lesson("05").explorers[1:4], sprung.explorers, strict=True):
        assert before.scene.notes != after.scene.notes
    moved, usual = sprung.explorers[1].scene, lesson("05").explorers[2].scene
    starts = [corner(marks(scene, "line")[0], 2)[:, 0] for scene in (moved, usual)]
    assert np.subtract(*starts) == pytest.approx([1, 0]) and len(marks(moved, "trail")) == 5
    assert sprung.names["K"] == sp.expand(n["practice"].stiffer.expected.subs(n["k"], 10))
    slow, ratio, fast, _ = numbers(" ".join(sprung.printed.splitlines()[:2]))
    assert 1 < slow / 2.2136 < 1.1 and fast / 4.4272 > 1.3 and 1 < ratio < 2
    assert sprung.names["flips"].forbidden.mean() > n["flips"].forbidden.mean()


def test_stiff_spring_straightens_the_slow_mode_and_tames_chaos(n):
    def run(k, theta1, theta2):
        angles = {"theta1": radians(theta1), "theta2": radians(theta2)}
        return n["my_system"].simulate(k=k, **angles, **n["values"]).at(np.linspace(0, 10, 601))

    def gap(k):
        return n["separation"](run(k, 150, 150), run(k, 150, 151)).max()

    stiff = run(100, 15, 15)
    assert np.abs(stiff.theta2 - stiff.theta1).max() < np.abs(stiff.theta1).max() / 8
    assert gap(1) > 10 and gap(100) < 0.4


def test_mixture_of_modes_follows_the_full_equations(n):
    theory, full = curves(ghosts.mixture(n["practice"].mixture.expected), 2)
    assert theory == pytest.approx(full, abs=0.5)  # degrees


def test_only_the_right_spring_term_keeps_the_energy(n):
    coil = n["practice"].coil
    right, wrong = (ghosts.spring_term(a) for a in (coil.expected, coil.mistakes[0].answer))
    assert np.ptp(curves(right, 2)) < 1e-5 and np.ptp(curves(wrong, 2)) > 1


def test_default_scenes_are_small():
    for explorer in lesson("05").explorers:
        assert len(pack_scene(explorer.scene.encode())[0]) < 100_000


@pytest.mark.parametrize(
    "corner", [(0.1, 10, 3, 0.1, 120), (10, 0.1, 0.1, 3, 120), (10, 10, 3, 3, 1)]
)
def test_corners_of_the_modes_sliders_run(n, corner):
    modes = n["in_each_mode"](radians(corner[4]), **dict(zip(BODIES, corner, strict=False)))
    assert [np.abs(curves(modes, i)[:, 0]).max() for i in (0, 1)] == pytest.approx([corner[4]] * 2)


def test_a_fan_that_is_too_quick_ends_early_with_one_set_of_times(n):
    quick = {"m1": 0.1, "m2": 10, "L1": 3, "L2": 0.1, "g": 9.8}
    one, other = chaos.release(n["system"], theta1=3, theta2=[3, 3.01], **quick)
    assert one.t[-1] < 12 and np.array_equal(one.t, other.t)
