"""Simulated recordings, to practise on until a student has a real one.

They have a real one's faults: noise, dropped frames, a tilted camera, and a wait before release.
Each is written once, to a temporary folder that goes when the kernel stops.
"""

import tempfile
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import sympy as sp

import pendulum_kit as pk
from pendulum_kit.lessons.common.pendulum_drawing import along

G, LENGTH = 9.81, 0.602  # m/s², and m: the notebook's tape measure reads 2 mm short
QUADRATIC, DRY = 0.04, 0.05  # per radian, and rad/s²
TILT = np.radians(0.8)  # of the camera
DOUBLE = {"p": 0.45, "q": 0.40, "k1": 56.0, "k2": 24.0, "b1": 0.02, "b2": 0.004}

_RELEASE, _END, _RATE = 1.0, 25.0, 30  # s, s, frames a second
_HIDDEN = (9.3, 9.7)  # s: a sleeve passes in front
_WIDTH, _HEIGHT = 480, 360
_PIVOT, _STRING, _BOB = np.array([243.0, 40.0]), 270, 9  # pixels
_RELEASE_ANGLE = np.radians(50)
_DOWNWARDS = np.array([1, -1])  # from y up to y down

_held = np.round(_PIVOT + _STRING * _DOWNWARDS * along(_RELEASE_ANGLE + TILT))
PRACTICE_BOB = {"x": int(_held[0]), "y": int(_held[1])}


t = sp.Symbol("t")
theta = sp.Function("theta")(t)
omega = theta.diff(t)


@cache
def pendulum(k: Any, friction: Any) -> pk.System:
    return pk.System([sp.Eq(omega.diff(t), -k * sp.sin(theta) - friction)])


def is_video(file: str | Path) -> bool:
    """Say whether a file's name is that of a video."""
    endings = ".mp4 .mov .m4v .avi .mkv .webm .mpg .mpeg .mts .wmv .3gp .ogv .gif"
    return Path(file).suffix.lower() in endings.split()


@cache
def true_swing() -> pk.Motion:
    """Return the simulated pendulum's motion from the moment of release."""
    friction = QUADRATIC * omega * abs(omega) + DRY * sp.sign(omega)
    system = pendulum(G / LENGTH, friction)
    return system.simulate(theta=_RELEASE_ANGLE, duration=_END - _RELEASE, tolerance=1e-8)


@cache
def filmed_swing() -> tuple[np.ndarray, np.ndarray]:
    """Return the time of each frame that was kept, and the bob's pixel in it."""
    random = np.random.default_rng(11)
    times = np.arange(_END * _RATE) / _RATE
    times = times[(random.random(len(times)) > 0.03) | (times == 0)]
    angles = true_swing().at((times - _RELEASE).clip(min=0)).theta + TILT
    shake = random.normal(0, 0.3, (len(times), 2))
    return times, _PIVOT + _STRING * _DOWNWARDS * along(angles).T + shake


@cache
def practice_video() -> Path:
    """Return the path of a simulated video of a red bob on a string."""
    import av

    path = Path(_folder().name, "simulated_swing.mp4")
    shading = np.linspace(0, -35, _HEIGHT)[:, None, None] + [205, 205, 195]
    grain = np.random.default_rng(1).normal(0, 2, (8, _HEIGHT, _WIDTH, 1))
    walls = (shading + grain).astype(np.uint8)
    walls[:, 28:40, 190:300] = (120, 90, 60)  # the shelf that it hangs from
    with av.open(str(path), "w") as container:
        stream = container.add_stream("mpeg4", rate=_RATE, options={"qmin": "4", "qmax": "4"})
        stream.codec_context.width, stream.codec_context.height = _WIDTH, _HEIGHT
        for number, (t, bob) in enumerate(zip(*filmed_swing(), strict=True)):
            picture = walls[number % len(walls)].copy()
            _paint_pendulum(picture, bob)
            if _HIDDEN[0] < t < _HIDDEN[1]:
                picture[170:] = (60, 75, 110)
            frame = av.VideoFrame.from_ndarray(picture, format="rgb24")
            frame.pts, frame.time_base = round(t * _RATE), Fraction(1, _RATE)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


@cache
def practice_table() -> Path:
    """Return the path of the same simulated swing as Tracker would export it: metres, y up."""
    times, pixels = filmed_swing()
    places = (pixels - [0, _HEIGHT]) * _DOWNWARDS * LENGTH / _STRING
    rows = [
        f"{t:.4f}\t\t" if _HIDDEN[0] < t < _HIDDEN[1] else f"{t:.4f}\t{x:.5f}\t{y:.5f}"
        for t, (x, y) in zip(times, places, strict=True)
    ]
    path = Path(_folder().name, "simulated_swing.txt")
    path.write_text("\n".join(["simulated", "t\tx\ty", *rows, ""]), encoding="utf-8")
    return path


@cache
def practice_double() -> Path:
    """Return the path of a table of a simulated double pendulum's angles, in radians."""
    theta1, theta2 = sp.Function("theta1")(t), sp.Function("theta2")(t)
    omega1, omega2, apart = theta1.diff(t), theta2.diff(t), theta1 - theta2
    p, q, k1, k2, b1, b2 = DOUBLE.values()
    elbow = b2 * (omega2 - omega1)
    upper = omega1.diff(t) + p * (omega2.diff(t) * sp.cos(apart) + omega2**2 * sp.sin(apart))
    lower = q * omega2.diff(t) + p * (omega1.diff(t) * sp.cos(apart) - omega1**2 * sp.sin(apart))
    upper += k1 * sp.sin(theta1) + b1 * omega1 - elbow
    system = pk.System([upper, lower + k2 * sp.sin(theta2) + elbow])
    random = np.random.default_rng(2)
    times = np.arange(1600) / 100
    times = times[(random.random(len(times)) > 0.03) | (times == 0)]
    run = system.simulate(theta1=1.5, theta2=1.9, duration=16).at(times)
    angles = np.transpose([run.theta1, run.theta2]) + random.normal(0, 0.002, (len(times), 2))
    path = Path(_folder().name, "simulated_double.csv")
    np.savetxt(
        path, np.column_stack([times, angles]), "%.4f", ",", header="t,theta1,theta2", comments=""
    )
    return path


@cache
def _folder() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="pendulum-kit-")


def _paint_pendulum(picture: np.ndarray, bob: np.ndarray) -> None:
    string = np.linspace(_PIVOT, bob, _STRING).round().astype(int)
    picture[string[:, 1], string[:, 0]] = 70
    left, top = bob.astype(int) - _BOB - 1
    part = picture[top : top + 2 * _BOB + 4, left : left + 2 * _BOB + 4]
    rows, columns = np.indices(part.shape[:2])
    cover = (_BOB + 0.5 - np.hypot(columns + left - bob[0], rows + top - bob[1])).clip(0, 1)
    part[:] = part + cover[..., None] * (np.array([200, 45, 35]) - part)
