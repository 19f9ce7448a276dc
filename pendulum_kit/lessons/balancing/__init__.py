"""Lesson 12: the diagram of the cart-pole. All its physics and pictures are on the page."""

import math

from pendulum_kit import Scene


def diagram() -> Scene:
    scene = Scene(description="A rod on a cart leans by θ, clockwise from the upward vertical.")
    cart, lean = (0.8, 0), 0.45
    tip = (0.8 + math.sin(lean), math.cos(lean))
    scene.floor(-0.1)
    scene.arrow((0, -0.2), cart, color="ink", label="x")
    scene.dot((0, -0.2), size=2)
    scene.box(cart, 0.5, 0.2, color="blue")
    scene.text((0.65, 0), "M")
    scene.arrow((1.05, 0), (0.4, 0), label="F")
    scene.line(cart, (0.8, 0.9), color="grey", width=1, dashed=True)
    scene.angle(cart, math.pi / 2 - lean, math.pi / 2, radius=0.5, label="θ")
    scene.line(tip, cart, color="grey", label="L")
    scene.ball(tip, 0.06, color="orange", label="m")
    return scene
