"""Simulated recordings of one pendulum, as students' cameras, phones and programs would save it.

The motion comes from SciPy alone. Each entry of `RECORDINGS` has a function that writes the file
into a folder, and a phrase of the sentence with which the lesson must stop, if it must.
"""

import zipfile

import numpy as np
from scipy.integrate import odeint
from scipy.spatial.transform import Rotation

from tests.lessons.running import Lesson, read
from tests.measure.films import GREY, RED, film, paint

G, LENGTH = 9.79, 0.75


def through_to_g(file, length=LENGTH, edits=(), cells=None, skip=()):
    """Run the lesson's cells up to g, changing only the file, the length and the click.

    Cells that hold any text in `skip` are left out.
    """
    cells = cells or [cell.source for cell in read("11").cells if cell.cell_type == "code"]
    cells = cells[: 1 + next(i for i, cell in enumerate(cells) if "g_error =" in cell)]
    cells = [cell for cell in cells if not any(text in cell for text in skip)]
    x, y = pixel(np.radians(50), 25 * ("up" in file.name))
    changes = {"lesson.practice_video()": repr(str(file)), "= 0.600,": f"= {length},"}
    return Lesson("11", changes | {"**lesson.PRACTICE_BOB": f"x={x}, y={y}", **dict(edits)}, cells)


def motion(degrees=50, seconds=16, rate=30, drag=(0.01, 0.04, 0.01), held=0.8, caught=0.0):
    """Return times, angles and rates. The bob is held at first, and may be caught at the end."""

    def rates(state, _):
        theta, omega = state
        friction = np.dot(drag, [omega, omega * abs(omega), np.tanh(50 * omega)])
        return omega, -G / LENGTH * np.sin(theta) - friction

    t = np.arange(round(seconds * rate)) / rate
    free = (t - held).clip(0, seconds - held - caught)
    theta, omega = odeint(rates, [np.radians(degrees), 0], free, rtol=1e-9, atol=1e-9).T
    return t, theta, omega * (t < seconds - caught)


def seen(theta, up=0, aside=0, roll=0, distance=2):
    """Return where a pinhole camera that looks at the string's middle sees the bob, in metres."""
    place = LENGTH * np.transpose([np.sin(theta), 0.5 - np.cos(theta), 0 * theta])
    x, y, z = Rotation.from_euler("yxz", [aside, up, roll], degrees=True).apply(place).T
    return np.array([x, y]) * distance / (distance + z)


def noisy(values, size, seed=0):
    return values + np.random.default_rng(seed).normal(0, size, np.shape(values))


def table(folder, headings, *columns, spell=str):
    lines = [",".join(f"{value:.6E}" for value in row) for row in np.transpose(columns)]
    path = folder / "swing.csv"
    path.write_text(spell("\n".join([headings, *lines]).replace("NAN", "")), encoding="utf-8")
    return path


def positions(folder, headings="t,x,y", unit=(1, 1), *, ms=1, hide=None, slips=(), **options):
    view = {key: options.pop(key) for key in ("up", "aside", "roll", "distance") if key in options}
    spell, seed = options.pop("spell", str), options.pop("seed", 0)
    t, theta, omega = motion(**options)
    x, y = noisy(seen(theta, **view), 0.001, seed)
    x[list(slips)] += 0.6
    if hide:
        x[hide(t, theta, omega)] = np.nan
    return table(folder, headings, ms * t, unit[0] * x + 3, unit[1] * y - 2, spell=spell)


def angles(folder, headings, unit=1.0, zero=0.0, ms=1, **options):
    t, theta, _ = motion(**options)
    measured = (noisy(theta, 0.002) + zero + np.pi) % (2 * np.pi) - np.pi
    return table(folder, headings, ms * t, unit * measured)


def gyroscope(folder, axis=(1, 0, 0), unit="rad/s", twist=0.0, handled=False, **options):
    t, _, omega = motion(**{"degrees": 20, "rate": 50} | options)
    rates = noisy(np.outer(axis, omega) / np.linalg.norm(axis) + 0.004, 0.005)
    rates[1] += twist * np.sin(t)
    if handled:
        rates += ((t < 2.5) | (t > t[-1] - 1.5)) * 2 * np.sin(np.outer([5, 9, 13], t) ** 1.1)
    rates *= 1 if unit == "rad/s" else 180 / np.pi
    headings = ",".join(f"Gyroscope {name} ({unit})" for name in "xyz")
    speed = np.linalg.norm(rates, axis=0)
    return table(folder, f"Time (s),{headings},Absolute ({unit})", t, *rates, speed)


def phyphox_zip(folder):
    with zipfile.ZipFile(folder / "export.zip", "w") as archive:
        archive.writestr("Autocorrelation.csv", "Time shift (s),Autocorrelation\n0,1\n0.1,0.9\n")
        archive.write(gyroscope(folder, axis=(0, 0, 1)), "Raw Data.csv")
    return folder / "export.zip"


def two_tracks(folder):
    t, theta, _ = motion()
    return table(folder, ",pivot,,bob,\nt,x,y,x,y", t, *seen(0 * theta), *noisy(seen(theta), 0.001))


def video(folder, slow=1, still=False, up=0, **stored):
    """Film the swing in 320 by 240 pixels."""
    t, theta, _ = motion(seconds=14, rate=15)

    def draw(time):
        picture = np.full((240, 320, 3), GREY, np.float32)
        angle = theta[:1] if still else np.interp([time / slow], t, theta)
        paint(picture, *pixel(angle, up), 7, RED)
        return picture

    return film(folder / ("up.mp4" if up else "level.mp4"), draw, slow * t, **stored)


def pixel(angle, up=0):
    return (160, 100) + (220, -220) * seen(np.atleast_1d(angle), up)[:, 0]


def swedish(text):
    return text.translate(str.maketrans({",": "\t", ".": ",", "-": "−", "+": "", "E": "×10^"}))


def case(write, *arguments, stops=None, **options):
    return lambda folder: write(folder, *arguments, **options), stops


DEGREES = 180 / np.pi
RECORDINGS = {
    "Tracker": case(positions, "mass A\nt,x,y"),
    "units in the headings": case(positions, "t (s),x (m),y (m)"),
    "capitals and cm": case(positions, "Time [s],X [cm],Y [cm]", (100, 100)),
    "pixels, y down": case(positions, "time_s,x_px,y_px", (600, -600)),
    "y down": case(positions, "t,x,y", (1, -1)),
    "x and y swapped": case(positions, "t,y,x"),
    "ms in a row of units": case(positions, "t,x,y\nms,mm,mm", (1000, 1000), ms=1000),
    "Tracker in Swedish": case(positions, spell=swedish),
    "camera looking up": case(positions, up=25),
    "camera looking down, close": case(positions, up=-25, distance=1.2),
    "camera to one side": case(positions, aside=30),
    "camera askew": case(positions, up=15, aside=-20, roll=10),
    "small swing": case(positions, degrees=8),
    "small swing, looking up": case(positions, degrees=15, up=25),
    "wide swing": case(positions, degrees=85),
    "heavy bob": case(positions, drag=(0.003, 0.002, 0)),
    "heavy bob, looking up": case(positions, drag=(0.003, 0.002, 0), up=25),
    "light bob": case(positions, drag=(0.05, 0.2, 0)),
    "held long, then caught": case(positions, seconds=26, held=6, caught=4, drag=(0.05, 0.1, 0)),
    "hidden in the middle": case(positions, hide=lambda t, theta, omega: abs(theta) < 0.25),
    "hidden at one end": case(positions, hide=lambda t, theta, omega: theta < -0.5),
    "long gap": case(positions, seconds=40, hide=lambda t, theta, omega: (t > 6) & (t < 26)),
    "mistracked frames": case(positions, slips=[90, 200, 201, 333]),
    "ten frames a second": case(positions, rate=10),
    "radians": case(angles, "t,theta"),
    "degrees": case(angles, "t,angle (deg)", DEGREES),
    "degrees from the x axis, no unit": case(angles, "t,θ_{r}", DEGREES, -np.pi / 2),
    "radians from the top": case(angles, "t,phi (rad)", 1, np.pi),
    "gyroscope": case(gyroscope),
    "gyroscope askew, °/s": case(gyroscope, (1, -0.3, 1), "°/s", degrees=45),
    "gyroscope, handled": case(gyroscope, (0, 0, 1), seconds=22, held=2.5, handled=True),
    "phyphox's zip": case(phyphox_zip),
    "video": case(video),
    "video, turned and mirrored": case(video, rotation=90, mirrored=True),
    "video, wide pixels": case(video, stretch=2),
    "video, looking up": case(video, up=25),
    "video in slow motion": case(video, slow=4, stops="slow motion"),
    "video of a still thing": case(video, still=True, stops="too few regular swings"),
    "two tracks": case(two_tracks, stops="Several columns could be the bob's"),
    "unknown heading": case(angles, "t,signal", stops="headings do not say"),
    "x alone": case(angles, "t,x (m)", 0.75, stops="headings do not say"),
    "accelerometer": case(positions, "t,x (m/s^2),y (m/s^2)", stops="headings do not say"),
    "frame numbers": case(positions, "frame,x,y", ms=30, stops="row counter"),
    "ms, no unit": case(angles, "t,theta", ms=1000, stops="not in seconds"),
    "degrees called radians": case(angles, "t,theta (rad)", DEGREES / 20, stops="not its angles"),
    "twisting phone": case(gyroscope, twist=0.8, stops="twisted"),
    "too short": case(positions, seconds=5, stops="too few regular swings"),
}
