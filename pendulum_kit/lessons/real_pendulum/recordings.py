"""Simulated recordings, to practise on until a student has a real one.

They have a real one's faults: noise, dropped frames, a tilted camera, and a wait before release.
"""

import tempfile
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import sympy as sp

import pendulum_kit as pk
from pendulum_kit.lessons.common.pendulum_drawing import along
from pendulum_kit.lessons.common.pendulum_formulas import delta, omega1, omega2, t, theta1, theta2

G, LENGTH = 9.81, 0.602  # m/s², and m: the notebook's tape measure reads 2 mm short
QUADRATIC, DRY = 0.04, 0.05  # per radian, and rad/s²
DOUBLE = {"p": 0.45, "q": 0.40, "k1": 56.0, "k2": 24.0, "b1": 0.02, "b2": 0.004}
PRACTICE_BOB = {"x": 452, "y": 211}  # where it is held in the first frame

_RELEASE, _END, _RATE = 1.0, 25.0, 30  # s, s, frames a second
_HIDDEN = (9.3, 9.7)  # s: a sleeve passes in front
_WIDTH, _HEIGHT = 480, 360
_PIVOT, _STRING, _BOB = np.array([243.0, 40.0]), 270, 9  # pixels
_RELEASE_ANGLE, _CAMERA_TILT = np.radians([50, 0.8])
_DOWNWARDS = np.array([1, -1])  # from y up to y down
_FOLDER = tempfile.TemporaryDirectory(prefix="pendulum-kit-")  # It goes when the kernel stops.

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
    system = pendulum(G / LENGTH, QUADRATIC * omega * abs(omega) + DRY * sp.sign(omega))
    return system.simulate(theta=_RELEASE_ANGLE, duration=_END - _RELEASE, tolerance=1e-8)


@cache
def filmed_swing() -> tuple[np.ndarray, np.ndarray]:
    """Return the time of each frame that was kept, and the bob's pixel in it."""
    times, noise = _samples(_END, _RATE, seed=11)
    angles = true_swing().at((times - _RELEASE).clip(min=0)).theta + _CAMERA_TILT
    return times, _PIVOT + _STRING * _DOWNWARDS * along(angles).T + 0.3 * noise


@cache
def practice_video() -> Path:
    """Return the path of a simulated video of a red bob on a string."""
    import av

    path = Path(_FOLDER.name, "simulated_swing.mp4")
    # The colours are blue, green and red, the order that FFmpeg converts fastest.
    shading = np.linspace(0, -35, _HEIGHT)[:, None, None] + [195, 205, 205]
    grain = np.random.default_rng(1).normal(0, 2, (8, _HEIGHT, _WIDTH, 1))
    walls = (shading + grain).astype(np.uint8)
    walls[:, 28:40, 190:300] = (60, 90, 120)  # the shelf that it hangs from
    with av.open(str(path), "w") as container:
        options = {"qmin": "4", "qmax": "4", "threads": "1", "motion_est": "zero"}
        stream = container.add_stream("mpeg4", _RATE, options, width=_WIDTH, height=_HEIGHT)
        for number, (time, bob) in enumerate(zip(*filmed_swing(), strict=True)):
            picture = walls[number % len(walls)].copy()
            _paint_pendulum(picture, bob)
            if _HIDDEN[0] < time < _HIDDEN[1]:
                picture[170:] = (110, 75, 60)
            frame = av.VideoFrame.from_numpy_buffer(picture, format="bgr24")
            frame.pts = round(time * _RATE)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


@cache
def practice_table() -> Path:
    """Return the path of the same simulated swing as Tracker would export it: metres, y up."""
    times, pixels = filmed_swing()
    places = (pixels - [0, _HEIGHT]) * _DOWNWARDS * LENGTH / _STRING
    places[(_HIDDEN[0] < times) & (times < _HIDDEN[1])] = np.nan
    return _table("simulated_swing.txt", "simulated\nt\tx\ty", times, places)


@cache
def practice_double() -> Path:
    """Return the path of a table of a simulated double pendulum's angles, in radians."""
    p, q, k1, k2, b1, b2 = DOUBLE.values()
    elbow = b2 * (omega2 - omega1)
    upper = omega1.diff(t) + p * (omega2.diff(t) * sp.cos(delta) + omega2**2 * sp.sin(delta))
    lower = q * omega2.diff(t) + p * (omega1.diff(t) * sp.cos(delta) - omega1**2 * sp.sin(delta))
    upper += k1 * sp.sin(theta1) + b1 * omega1 - elbow
    system = pk.System([upper, lower + k2 * sp.sin(theta2) + elbow])
    times, noise = _samples(16, 100, seed=2)
    run = system.simulate(theta1=1.5, theta2=1.9, duration=16).at(times)
    angles = np.transpose([run.theta1, run.theta2]) + 0.002 * noise
    return _table("simulated_double.txt", "t\ttheta1\ttheta2", times, angles)


def _samples(seconds: float, rate: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Return times of which 3% have been dropped, and two columns of noise of size 1."""
    random, times = np.random.default_rng(seed), np.arange(seconds * rate) / rate
    times = times[(random.random(len(times)) > 0.03) | (times == 0)]
    return times, random.normal(size=(len(times), 2))


def _table(name: str, headings: str, times: np.ndarray, values: np.ndarray) -> Path:
    path = Path(_FOLDER.name, name)
    np.savetxt(path, np.c_[times, values], "%.5f", "\t", header=headings, comments="")
    return path


def _paint_pendulum(picture: np.ndarray, bob: np.ndarray) -> None:
    xs, ys = np.linspace(_PIVOT, bob, _STRING).round().astype(int).T
    picture[ys, xs] = 70
    xs, ys = bob.astype(int)[:, None, None] + np.indices((2 * _BOB + 4,) * 2) - _BOB - 1
    cover = (_BOB + 0.5 - np.hypot(xs - bob[0], ys - bob[1])).clip(0, 1)[..., None]
    picture[ys, xs] = (1 - cover) * picture[ys, xs] + cover * [35, 45, 200]
