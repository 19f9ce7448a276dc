"""Run every benchmark but the slow one for grading: python -m benchmarks"""

import subprocess
import sys

missed = 0
for name in (
    "lessons",
    "scenes",
    "engine",
    "scaling",
    "checking",
    "flip_map",
    "dxf_load",
    "measuring",
):
    print(f"\npython -m benchmarks.{name}\n", flush=True)
    missed |= subprocess.call([sys.executable, "-m", f"benchmarks.{name}"])
sys.exit(missed)
