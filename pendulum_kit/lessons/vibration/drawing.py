"""A block on a spring and a damper. Heights are measured up from equilibrium.

Motion is drawn to scale. The parts are sized in multiples of `size`, the travel that they allow.
"""

import numpy as np

from pendulum_kit import Motion, Scene

Height = float | np.ndarray

CM = 100  # centimetres in a metre
DEPTH = 4.6  # from equilibrium down to the support, in sizes
TOP = 0.6  # from the block's centre to its top, in sizes


def travel(*heights: Height) -> float:
    """Return a size that leaves room for these motions, and lets a small one look small."""
    return max(0.08, *(float(np.abs(height).max()) for height in heights))


def draw_block(
    scene: Scene, x: Height, size: float, *, support: Height = 0, across: float = 0
) -> None:
    """Draw the block at height `x`, on a support that has risen by `support`."""
    base, underside = support - DEPTH * size, x - TOP * size
    left, right, bore = across - 0.7 * size, across + 0.7 * size, 0.3 * size
    scene.line((across - 1.6 * size, base), (across + 1.6 * size, base), color="grey", width=5)
    scene.spring((left, base), (left, underside), width=0.7 * size)
    rim, piston = base + 2.8 * size, x - 3 * size
    near, far = right - bore, right + bore
    scene.line((near, rim), (near, base), (far, base), (far, rim), color="grey", width=2)
    scene.line((right, underside), (right, piston), width=2)
    scene.line((right - 0.8 * bore, piston), (right + 0.8 * bore, piston), width=4)
    scene.box((across, x), 2.6 * size, 2 * TOP * size, color="blue")


def draw_force(scene: Scene, x: Height, share: Height, size: float, *, across: float = 0) -> None:
    """Draw the driving force, which is `share` of its greatest value, on the block's side."""
    scene.arrow((across + 1.55 * size, x), (0, share), scale=1.2 * size)


def block_scene(
    run: Motion, description: str, size: float, speed: float = 1, y: Height = 0
) -> Scene:
    """Return a scene of the block on a support that has risen by `y`, and a line at x = 0."""
    scene = Scene(run, description=description, speed=speed)
    scene.line((-2.2 * size, 0), (2.2 * size, 0), color="grey", width=1, dashed=True)
    draw_block(scene, run.x, size, support=y)
    return scene


def draw_absorber(scene: Scene, x: Height, x2: Height, size: float) -> None:
    """Draw a small block that stands on the large one."""
    centre = x2 + 3.6 * size
    scene.spring((0, x + TOP * size), (0, centre - 0.35 * size), width=0.5 * size)
    scene.box((0, centre), 1.1 * size, 0.7 * size, color="orange")
