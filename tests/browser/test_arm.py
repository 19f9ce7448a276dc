"""Dragging the arm's tip and its target with a real mouse, in the lessons themselves."""

import numpy as np
from pytest import approx

import pendulum_kit as pk
from tests.lessons.running import read

# The only place where the pointer turns into a hand is on the handle.
FIND_HANDLE = """canvas => {
  const box = canvas.getBoundingClientRect(), hits = [];
  for (let y = box.top; y < box.bottom; y += 5) {
    for (let x = box.left; x < box.left + box.width / 2; x += 5) {
      canvas.dispatchEvent(new PointerEvent("pointermove", {clientX: x, clientY: y}));
      if (canvas.style.cursor === "grab") hits.push([x, y]);
    }
  }
  return [0, 1].map(axis => hits.reduce((sum, hit) => sum + hit[axis], 0) / hits.length);
}"""


def cells_for(number, function):
    """Return a lesson's code as far as the player that runs `function`, and no other player."""
    cells = [cell.source for cell in read(number).cells if cell.cell_type == "code"]
    last = f"pk.explore({function},"
    lines = "\n".join(cells).splitlines()
    end = next(index for index, line in enumerate(lines) if line.startswith(last))
    kept = [line for line in lines[:end] if not line.startswith(("pk.show", "pk.explore"))]
    return ["\n".join(kept), lines[end]]


def drag(explorer, right, up):
    """Drag the handle by some pixels, and return how far it then is from the pointer."""
    x, y = explorer.canvas.evaluate(FIND_HANDLE)
    mouse = explorer.page.mouse
    mouse.move(x, y)
    mouse.down()
    mouse.move(x + right, y - up)
    mouse.up()
    # Pressing and moving each ask for a new scene, so wait for the handle itself to arrive.
    for _ in range(100):
        explorer.page.wait_for_timeout(100)
        gap = np.hypot(*np.subtract(explorer.canvas.evaluate(FIND_HANDLE), (x + right, y - up)))
        if gap < 4:
            break
    explorer.settle()
    return gap


def test_the_tip_follows_the_pointer_and_sets_both_angles(lab):
    with lab.open(cells_for("03", "carry")) as notebook:
        explorer = notebook.explorers()[0].show()
        before = pk.TwoLinkArm().tip(*np.radians([explorer.value("θ₁"), explorer.value("θ₂")]))
        assert drag(explorer, right=-60, up=30) < 4
        angles = np.radians([explorer.value("θ₁"), explorer.value("θ₂")])
        dx, dy = pk.TwoLinkArm().tip(*angles) - before
        assert dx < -0.3 and dy / dx == approx(-0.5, abs=0.08)
        assert angles[1] < 0
        assert not notebook.problems


def test_the_target_follows_the_pointer_even_out_of_reach(lab):
    with lab.open(cells_for("06", "reach")) as notebook:
        explorer = notebook.explorers()[0].show()
        assert drag(explorer, right=-40, up=-80) < 4
        assert explorer.value("X") < 0.9 and explorer.value("Y") < 0
        assert "Two poses" in explorer.player.inner_text()
        assert drag(explorer, right=60, up=-70) < 4
        assert np.hypot(explorer.value("X"), explorer.value("Y")) > 1.8
        assert "No pose" in explorer.player.inner_text()
        assert not notebook.problems


def test_an_elbow_dragged_past_full_stretch_comes_back_on_its_own_side(lab):
    with lab.open(cells_for("03", "every_direction")) as notebook:
        explorer = notebook.explorers()[0].show()
        x, y = explorer.canvas.evaluate(FIND_HANDLE)
        mouse = explorer.page.mouse
        mouse.move(x, y)
        mouse.down()
        mouse.move(x + 90, y - 50)
        explorer.player.get_by_text("singular").wait_for()
        mouse.move(x, y)
        explorer.player.get_by_text("singular").wait_for(state="detached")
        mouse.up()
        assert explorer.value("θ₂") == approx(-90, abs=15)
