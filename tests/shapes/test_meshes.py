from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pendulum_kit.scene.shape import Shape

L, W, H = 2.0, 0.8, 0.5
ELLIPSE = np.pi * W * H / 4
SOLIDS = [
    ("box", {}, L * W * H),
    ("sphere", {}, np.pi * L * W * H / 6),
    ("cylinder", {}, ELLIPSE * L),
    ("cylinder", {"stripe": True}, ELLIPSE * L),
    ("cone", {}, ELLIPSE * L / 3),
    ("cone", {"tip_ratio": 0.4}, ELLIPSE * L * (1 + 0.4 + 0.4**2) / 3),
    ("pipe", {"inner_ratio": 0.7}, ELLIPSE * L * (1 - 0.7**2)),
    ("pipecylinder", {"inner_ratio": 0}, ELLIPSE * L),
    ("beam", {}, ((L - W) * W + np.pi * W**2 / 4) * H),
]
OTHERS = [("gearwheel", {"teeth": n}) for n in (3, 17, -3, -24)] + [("spring", {"turns": 2.5})]
EVERY = [solid[:2] for solid in SOLIDS] + OTHERS


def make(kind, own):
    return Shape(kind, length=L, width=W, height=H, **own)


def volume(shape, t=0):
    return np.linalg.det(shape.vertices(t)[shape.triangles]).sum() / 6


def radii(shape):
    return np.hypot(*shape.vertices()[:, 1:].T)


@pytest.mark.parametrize(("kind", "own", "expected"), SOLIDS)
def test_volume_matches_the_closed_form(kind, own, expected):
    assert volume(make(kind, own)) == pytest.approx(expected, rel=0.01)


@pytest.mark.parametrize(("kind", "own"), [*EVERY[: len(SOLIDS)], ("gearwheel", {"teeth": -7})])
def test_shape_fills_exactly_its_length_width_and_height(kind, own):
    points = make(kind, own).vertices()
    assert points.min(axis=0) == pytest.approx([0, -W / 2, -H / 2], abs=1e-12)
    assert points.max(axis=0) == pytest.approx([L, W / 2, H / 2], abs=1e-12)


def test_coarse_sphere_is_the_same_ball_in_a_quarter_of_the_triangles():
    mesh = Shape("sphere").encode(np.zeros(1))["mesh"].arrays
    assert len(mesh["coarse"]) < 0.27 * len(mesh["triangles"])
    corners = mesh["vertices"][mesh["coarse"]]
    assert np.linalg.det(corners).sum() / 6 == pytest.approx(np.pi / 6, rel=0.03)


@pytest.mark.parametrize(("kind", "own"), EVERY)
def test_surface_is_closed_and_faces_outward(kind, own):
    shape = make(kind, own)
    _, welded = np.unique(shape.vertices().round(9) + 0.0, axis=0, return_inverse=True)
    faces = welded.ravel()[shape.triangles].tolist()
    edges = Counter((face[i - 1], face[i]) for face in faces for i in range(3))
    assert all(edges[b, a] == count for (a, b), count in edges.items())
    assert volume(shape) > 0


@pytest.mark.parametrize(("kind", "own"), EVERY)
def test_lighting_normals_agree_with_the_faces(kind, own):
    shape = Shape(kind, length=1, width=0.9, height=0.2 if kind == "spring" else 0.9, **own)
    a, b, c = shape.vertices()[shape.triangles].transpose(1, 0, 2)
    faces = np.cross(b - a, c - a)
    faces /= np.linalg.norm(faces, axis=1, keepdims=True)
    assert np.einsum("ij,ikj->ik", faces, shape._mesh.normals[shape.triangles]).min() > 0.9


@settings(derandomize=True, max_examples=20, deadline=None)
@given(st.integers(3, 120), st.sampled_from([1, -1]))
def test_gearwheel_has_its_number_of_teeth(count, sign):
    gear = Shape("gearwheel", length=0.1, width=2, teeth=sign * count)
    radius = radii(gear)
    assert radius.max() == pytest.approx(1)
    toothed = radius > 0 if sign > 0 else radius < 0.999
    _, y, z = gear.vertices()[toothed].T
    profile = radius[toothed][np.argsort(np.arctan2(z, y))]
    high = profile > (profile.min() + profile.max()) / 2 + 1e-6
    assert (high & ~np.roll(high, 1)).sum() == count
    # Of each tooth's turn, 26% is tip, 36% is root and the rest is two even slopes.
    tip, root = sorted([profile.min(), profile.max()], reverse=sign > 0)
    area = np.pi * (0.26 * tip**2 + 0.36 * root**2 + 0.38 * (tip**2 + tip * root + root**2) / 3)
    assert volume(gear) / 0.1 == pytest.approx(area if sign > 0 else np.pi - area, rel=0.01)


@pytest.mark.parametrize("t", [0, 1, 3])
def test_spring_stretches_without_thickening_its_wire(t):
    spring = Shape("spring", length=lambda t: 0.5 + t, width=0.4, height=0.04, turns=6)
    x, y, z = spring.vertices(t).T
    assert (x.min(), x.max()) == pytest.approx((0, 0.5 + t))
    assert (np.hypot(y, z).min(), np.hypot(y, z).max()) == pytest.approx((0.19, 0.21))
    # Pappus's theorem; the wire is a 12-sided polygon, which holds 95.5% of its circle.
    pappus = np.pi * 0.01**2 * 6 * np.pi * 0.4
    assert volume(spring, t) == pytest.approx(0.955 * pappus, rel=0.02)


def test_beam_shorter_than_it_is_wide_keeps_its_length():
    assert np.ptp(Shape("beam", length=0.2, width=1).vertices(), axis=0)[:2] == pytest.approx(
        [0.2, 1]
    )
