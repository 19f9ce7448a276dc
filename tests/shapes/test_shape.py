import json

import numpy as np
import pytest
import sympy as sp
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from pendulum_kit.scene.shape import Shape

KINDS = ["box", "sphere", "cylinder", "cone", "pipe", "beam", "gearwheel", "spring"]
STANDARD = {"length": 2, "width": 1, "height": 0.3, "width_direction": (0, 0, 1)}
TIMES = np.linspace(0, 2, 9)


def extents(shape, t=0):
    points = shape.vertices(t=t)
    return np.column_stack([points.min(axis=0), points.max(axis=0)]).round(12).tolist()


def corners(shape, t=0):
    return {tuple(point) for point in shape.vertices(t=t).round(9).tolist()}


def test_standard_box_at_rest_moving_and_turning():
    assert extents(Shape("box", **STANDARD)) == [[0, 2], [-0.15, 0.15], [-0.5, 0.5]]
    moving = Shape("box", **STANDARD, r=lambda t: (t, 0, 0))
    assert extents(moving, 1.5) == [[1.5, 3.5], [-0.15, 0.15], [-0.5, 0.5]]
    turning = Shape("box", **STANDARD, R=lambda t: Rotation.from_euler("x", np.pi * t))
    assert extents(turning, 0.5) == [[0, 2], [-0.5, 0.5], [-0.15, 0.15]]


def test_r_shape_turns_with_the_body_and_r_does_not():
    quarter = Rotation.from_euler("x", np.pi / 2)  # takes the body's y to the world's z
    box = Shape("box", length=2, width=1, height=0.5, r=(0, 10, 0), r_shape=(0, 3, 0), R=quarter)
    assert corners(box) == {(x, y, z) for x in (0, 2) for y in (9.75, 10.25) for z in (2.5, 3.5)}


def test_directions_need_be_neither_unit_nor_perpendicular():
    box = Shape(
        "box", length=5, width=10, height=2, length_direction=(6, 8, 0), width_direction=(0, 7, 0)
    )
    outline = [(-4, 3), (4, -3), (-1, 7), (7, 1)]
    assert corners(box) == {(x, y, z) for x, y in outline for z in (-1, 1)}


def test_sphere_starts_at_its_origin_and_is_round_by_default():
    assert extents(Shape("sphere", length=0.2)) == [[0, 0.2], [-0.1, 0.1], [-0.1, 0.1]]


vectors = st.tuples(*[st.floats(-3, 3).map(lambda x: round(x, 3))] * 3).map(np.array)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.sampled_from(KINDS), vectors, vectors, vectors, vectors, vectors)
def test_every_point_is_placed_by_the_stated_formula(kind, along, across, r, r_shape, turn):
    assume(np.linalg.norm(np.cross(along, across)) > 0.01)
    ex = along / np.linalg.norm(along)
    ez = np.cross(ex, across) / np.linalg.norm(np.cross(ex, across))
    R = Rotation.from_rotvec(turn)
    expected = r + R.apply(r_shape + Shape(kind).vertices() @ [ex, np.cross(ez, ex), ez])
    placed = Shape(
        kind, length_direction=along, width_direction=across, r=r, r_shape=r_shape, R=R.as_matrix()
    )
    np.testing.assert_allclose(placed.vertices(), expected, atol=1e-10)


@pytest.mark.parametrize("t", [0, 0.25, 0.6, 2])
@pytest.mark.parametrize("as_matrices", [False, True])
def test_samples_and_functions_describe_the_same_motion(t, as_matrices):
    turns = Rotation.from_euler("z", 5 * TIMES[:, None])
    sampled = Shape(
        "spring",
        t=TIMES,
        length=1 + TIMES,
        r=np.outer(TIMES, [1, -2, 0]) if as_matrices else (TIMES, -2 * TIMES, 0),
        R=turns.as_matrix() if as_matrices else turns,
    )
    called = Shape(
        "spring",
        length=lambda t: 1 + t,
        r=lambda t: (t, -2 * t, 0),
        R=lambda t: Rotation.from_euler("z", 5 * t),
    )
    np.testing.assert_allclose(sampled.vertices(t), called.vertices(t), atol=1e-12)


def test_rotation_between_samples_takes_the_short_arc():
    turns = Rotation.from_euler("z", [[170], [-170]], degrees=True)
    assert extents(Shape("box", t=[0, 1], R=turns), 0.5)[0] == [-1, 0]


def test_shape_holds_still_outside_its_samples():
    box = Shape("box", t=TIMES, r=(TIMES, 0, 0))
    assert (extents(box, -1)[0], extents(box, 9)[0]) == ([0, 1], [2, 3])


def test_sympy_matrices_place_a_shape():
    box = Shape("box", r=sp.Matrix([1, 2, 3]), R=sp.Matrix([[0, -1, 0], [1, 0, 0], [0, 0, 1]]))
    assert extents(box)[1] == [2, 3]


def test_changing_an_array_afterwards_does_not_move_the_shape():
    r = np.zeros(3)
    box = Shape("box", r=r)
    r += 5
    assert extents(box)[0] == [0, 1]


@pytest.mark.parametrize("kind", KINDS)
def test_motion_size_and_colour_do_not_change_the_mesh(kind):
    other = Shape(kind, length=3, width=2, height=0.1, r=lambda t: (t, 0, 0), color="red")
    assert other.encode(TIMES)["mesh"] is Shape(kind).encode(TIMES)["mesh"]


def test_only_what_changes_is_sent_for_each_sample():
    sent = Shape("box", r=lambda t: (t, 0, 0), R=lambda t: np.eye(3)).encode(TIMES)
    assert sent.pop("position").shape == (len(TIMES), 3)
    del sent["mesh"]
    assert json.loads(json.dumps(sent))["rotation"] == [0, 0, 0, 1]


@pytest.mark.parametrize("count", [2, 3, 4])
def test_functions_are_sampled_row_by_row_even_for_three_times(count):
    sent = Shape("box", r=lambda t: (t, 5, 7)).encode(np.arange(float(count)))
    assert sent["position"].tolist() == [[t, 5, 7] for t in range(count)]


def test_fault_in_a_function_is_reported_with_its_time():
    box = Shape("box", R=lambda t: np.eye(3) * (1 if t < 1 else 2))
    with pytest.raises(ValueError, match=r"not a rotation.*t = 1 s"):
        box.encode(TIMES)


def test_function_may_refill_one_array():
    place = np.zeros(3)

    def r(t):
        place[0] = t
        return place

    assert Shape("box", r=r).encode(TIMES)["position"][:, 0].tolist() == TIMES.tolist()


def test_mistyped_argument_is_named():
    with pytest.raises(TypeError, match="colour"):
        Shape("box", colour="red")


def test_colour_is_a_name_or_parts_up_to_255():
    assert Shape("box", color="orange").encode(TIMES)["color"] == [255, 165, 0]
    assert Shape("box", color=(1, 2, 250)).encode(TIMES)["color"] == [1, 2, 250]
    with pytest.warns(UserWarning, match="run to 255"):
        Shape("box", color=(0.2, 0.4, 0.9))


@pytest.mark.parametrize(
    ("kind", "arguments", "message"),
    [
        ("cube", {}, "'cube'.*" + ", ".join(KINDS)),
        ("box", {"length": 0}, "length must be a positive length"),
        ("box", {"length": lambda t: -1}, "length must be a positive.*t = 0 s"),
        ("box", {"width": -1}, "width must be a positive length in metres, got -1"),
        ("box", {"height": np.nan}, "height must be"),
        ("box", {"length_direction": (0, 0, 0)}, "length_direction is zero"),
        ("box", {"width_direction": (0, 0, 0)}, "width_direction is zero"),
        ("box", {"length_direction": (0, -2, 0)}, "length_direction.*width_direction.*parallel"),
        ("box", {"r_shape": (1, 2)}, "r_shape must be three numbers"),
        ("box", {"r": (1, 2)}, "r must be a position"),
        ("box", {"r": lambda t: None}, "lack a return"),
        ("box", {"r": lambda t: (TIMES, 0, 0)}, "must give one value"),
        ("box", {"r": (TIMES, TIMES[1:], 0), "t": TIMES}, "arrays of one length"),
        ("box", {"r": (TIMES, 0, 0)}, "give their times"),
        ("box", {"r": (TIMES, 0, 0), "t": [0, 1]}, "9 samples but t holds 2"),
        ("box", {"t": [1, 0]}, "rising order"),
        ("box", {"R": 2 * np.eye(3)}, "R is not a rotation"),
        ("box", {"R": np.diag([1, 1, -1])}, "R is not a rotation but a mirror"),
        ("box", {"R": lambda t: np.ones((3, 3))}, "R is not a rotation"),
        ("box", {"R": 0.5}, "R must be a rotation"),
        ("box", {"color": "blurple"}, "color must be"),
        ("box", {"color": (0, 0, 300)}, "color must be"),
        ("box", {"specular": -1}, "specular must be"),
        ("box", {"teeth": 9}, "teeth belongs to a gearwheel"),
        ("cone", {"tip_ratio": -1}, "tip_ratio must be"),
        ("pipe", {"inner_ratio": 1}, "inner_ratio must be"),
        ("gearwheel", {"teeth": 7.5}, "teeth must be a whole number"),
        ("spring", {"turns": 1e9}, "turns must be"),
    ],
)
def test_bad_input_is_named(kind, arguments, message):
    with pytest.raises(ValueError, match=message):
        Shape(kind, **arguments).vertices()
