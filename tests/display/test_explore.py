import re
from pathlib import Path

import ipywidgets
import numpy as np
import pytest

import pendulum_kit as pk
from pendulum_kit.display import bundle


def echo(**values):
    scene = pk.Scene()
    scene.handle((0, 0), ("x", "theta1"), convert=lambda x, y: (x, 10 * y))
    scene.values = {**values, "inverse": 1 / values["x"]}
    return scene


@pytest.fixture
def view():
    return pk.explore(
        echo,
        {
            "x": pk.Slider(value=1, min=0, max=3, unit="m"),
            "theta1": pk.Slider(value=90, min=-180, max=180, unit="°"),
            "elbow": ipywidgets.Dropdown(options=["up", "down"]),
        },
    )


def test_degrees_on_the_slider_are_radians_in_the_code(view):
    assert view.sliders["theta1"].description == "θ₁ (°)"
    labels = [pk.Slider().widget(name, True).description for name in ("mu", "Omega2", "mass")]
    assert labels == ["μ", "Ω₂", "mass"]
    assert view.scene.values["theta1"] == pytest.approx(np.pi / 2)


def test_a_slider_solves_while_it_is_dragged_unless_live_is_false(view):
    slow = pk.explore(lambda x: pk.Scene(), {"x": (0, 1)}, live=False)
    assert view.sliders["x"].continuous_update and not slow.sliders["x"].continuous_update


def test_any_widget_drives_the_function(view):
    view.sliders["elbow"].value = "down"
    assert view.scene.values["elbow"] == "down"


def test_an_error_keeps_the_last_good_scene_until_the_next(view):
    good = view.scene
    view.sliders["x"].value = 0
    assert view.scene is good and "ZeroDivisionError in echo" in view.error
    view.sliders["x"].value = 2
    assert view.scene.values["inverse"] == 0.5 and not view.error


def test_a_drag_moves_two_sliders_within_their_ranges_and_solves_once(view):
    view._on_request(None, {"drag": {"index": 0, "x": 7, "y": 1.23}}, [])
    assert (view.sliders["x"].value, view.sliders["theta1"].value, view._player.revision) == (
        3,
        12,
        2,
    )


def test_a_tuple_is_a_slider_that_starts_at_the_default_or_the_middle():
    ranges = {"a": (0, 2), "b": (0.1, 10), "c": (1, 9, 2), "d": (0, 5)}
    sliders = pk.explore(lambda a, b, c, d=4: pk.Scene(), ranges).sliders
    assert [slider.value for slider in sliders.values()] == [1, 5.05, 5, 4]


@pytest.mark.parametrize("unit", ["°", "°/s", "°/s²", "° s⁻¹", "°C", "° C", "°F", "°C/s", "m/°"])
def test_only_an_angle_is_turned_into_radians(unit):
    is_angle = unit in ("°", "°/s", "°/s²", "° s⁻¹")
    assert pk.Slider(unit=unit).in_si(180) == (np.pi if is_angle else 180)


@pytest.mark.parametrize("size", [1e-30, 1e-9, 1e-4, 1, 1e5, 1e12])
def test_a_slider_of_any_size_shows_and_passes_each_step(size):
    view = pk.explore(echo, {"x": (size, 9 * size), "theta1": (0, 1)})
    slider = view.sliders["x"]
    slider.value = 3.01 * size
    assert float(format(slider.value, slider.readout_format)) / size == pytest.approx(3.01)
    assert view.scene.values["x"] / size == pytest.approx(3.01)


@pytest.mark.parametrize("value", [9.8, 9.81, 9.80665])
def test_steps_never_move_a_slider_off_its_starting_value(value):
    widget = pk.Slider(value=value, min=1.6, max=25).widget("g", True)
    steps = (value - 1.6) / widget.step if widget.step else 0
    assert steps == pytest.approx(round(steps))


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda: pk.Slider(value=20), "min=0.0, value=20, max=10.0"),
        (lambda: pk.Slider(value=np.nan), "value must be a finite number"),
        (lambda: pk.Slider(log=True), "min must be positive"),
        (lambda: pk.Slider(value=1.25, step=0.5), "step"),
        (lambda: pk.explore(echo, {"x": "0 to 1"}), "sliders must look like.*x has"),
        (lambda: pk.explore(lambda x: None, {"x": pk.Slider()}), "`return scene` missing"),
        (lambda: pk.explore(echo, {"x": pk.Slider()}), "handle sets {'theta1'}"),
    ],
)
def test_bad_sliders_name_the_cause(action, message):
    with pytest.raises(ValueError, match=message):
        action()


@pytest.mark.parametrize("entry", ["widget.js", "saved.js"])
def test_joined_modules_share_no_names_and_can_stand_in_a_page(entry):
    script = bundle.script(entry)
    sources = "\n".join(path.read_text("utf-8") for path in bundle.FOLDER.rglob("*.js"))
    names = re.findall(r"^(?:export )?(?:const|let|class|function) (\w+)", sources, re.MULTILINE)
    assert len(names) == len(set(names)) > 20
    assert not re.search(r"^import |</script|<!--|https?://", script, re.MULTILINE)


def test_cart_and_pole_from_the_docs_keeps_its_momentum_and_energy():
    page = (Path(__file__).parents[2] / "docs/writing-lessons.md").read_text(encoding="utf-8")
    names = {}
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], names)
    before = names["view"].scene
    names["view"].sliders["m"].value = 3
    assert names["view"].scene is not before

    run = names["system"].simulate(M=2, m=3, L=1, g=9.8, theta=0.2)
    px, py = run.x - np.sin(run.theta), np.cos(run.theta)
    assert np.ptp(run.x) > 0.5 and np.ptp(2 * run.x + 3 * px) < 1e-7
    vx, vy = run.x_dot - np.cos(run.theta) * run.theta_dot, -np.sin(run.theta) * run.theta_dot
    assert np.ptp(run.x_dot**2 + 1.5 * (vx**2 + vy**2) + 3 * 9.8 * py) < 1e-5


def test_the_readmes_pendulum_draws_an_angle_that_decays():
    page = (Path(__file__).parents[2] / "README.md").read_text(encoding="utf-8")
    names = {}
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], names)
    (angle,) = names["swing"](L=1, b=1).plots["Angle"].series.values()
    assert angle[0] == pytest.approx(np.degrees(1)) and abs(angle[-60:]).max() < 1
