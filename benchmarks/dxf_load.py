"""Ten times the triangles must take at most twelve times as long to load from a DXF file."""

import gc
import sys
import tempfile
import time
from pathlib import Path

import ezdxf
from ezdxf.render import forms

from pendulum_kit import Shape
from pendulum_kit.scene import dxf

LIMIT = 12
SMALL = 1000  # triangles
ROUNDS = 5


def write_torus(path: Path, entity: str, triangles: int) -> None:
    drawing = ezdxf.new()
    torus = forms.torus(major_count=triangles // 20, minor_count=10)
    getattr(torus, f"render_{entity}")(drawing.modelspace())
    drawing.saveas(path)


def seconds_to_load(path: Path, triangles: int) -> float:
    """Return the CPU time, which a busy computer disturbs less than the clock's."""
    dxf._load.cache_clear()
    gc.collect()
    start = time.process_time()
    shape = Shape.from_dxf(path)
    seconds = time.process_time() - start
    assert len(shape.triangles) == triangles
    return seconds


def main() -> int:
    ratios = []
    with tempfile.TemporaryDirectory() as folder:
        files = {count: Path(folder, f"{count}.dxf") for count in (SMALL, 10 * SMALL)}
        for entity in ("3dfaces", "polyface", "mesh"):
            for count, path in files.items():
                write_torus(path, entity, count)
            rounds = [[seconds_to_load(p, n) for n, p in files.items()] for _ in range(ROUNDS)]
            small, large = map(min, zip(*rounds, strict=True))
            ratios.append(large / small)
            print(
                f"{entity:9} {SMALL} triangles {small:.3f} s, {10 * SMALL} triangles "
                f"{large:.3f} s: {ratios[-1]:.1f} times (limit {LIMIT})"
            )
    return int(max(ratios) > LIMIT)


if __name__ == "__main__":
    sys.exit(main())
