"""Record the README's moving picture in a real JupyterLab: python -m book.slider_film"""

import io
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from tests.lab import NOTEBOOKS, running_lab

TARGET = Path(__file__).resolve().parents[1] / "docs" / "slider.gif"
FRAME = 80  # ms
WIDTH = 760  # pixels


def record(view: Any) -> list[Image.Image]:
    """Drag the upper rod's angle in steps, and then play the run that results."""
    frames = []

    def shoot() -> None:
        frames.append(Image.open(io.BytesIO(view.root.screenshot())).convert("RGB"))

    view.pause_at(0)
    for position in np.linspace(0.6, 0.84, 12):
        view.drag("θ₁", position)
        view.text()
        shoot()
    for share in np.arange(0, 0.4, FRAME / 10_000):  # The run lasts 10 s.
        view.pause_at(share)
        shoot()
    return frames


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        running_lab(folder) as lab,
        lab.open(NOTEBOOKS / "01_double_pendulum_derivation.ipynb", size=(1366, 900)) as notebook,
    ):
        frames = record(notebook.explorers()[0].show())
    size = WIDTH, WIDTH * frames[0].height // frames[0].width
    frames = [frame.resize(size, Image.Resampling.LANCZOS) for frame in frames]
    palette = frames[-1].quantize(96, method=Image.Quantize.FASTOCTREE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    durations = [2 * FRAME] * 12 + [FRAME] * (len(frames) - 12)
    first.save(TARGET, save_all=True, append_images=rest, duration=durations, loop=0, optimize=True)
    print(f"{TARGET}: {TARGET.stat().st_size / 1000:.0f} kB")


if __name__ == "__main__":
    main()
