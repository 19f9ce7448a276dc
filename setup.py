"""Give setuptools what it cannot find alone: requirements.txt, less `-e .`, and the data files."""

import runpy
from pathlib import Path

from setuptools import find_packages, setup

HERE = Path(__file__).parent
DATA = {
    "pendulum_kit": ["py.typed", "jupyter/labconfig/*.json"],
    "pendulum_kit.display": ["player/**/*.js", "player/**/*.css"],
    # Run as a file, because importing the package needs libraries that are not installed yet.
    "pendulum_kit.docs": list(runpy.run_path(str(HERE / "pendulum_kit/cli.py"))["REFERENCE"]),
    "pendulum_kit.notebooks": ["*.ipynb", "*.md", "problems/*.ipynb"],
}
lines = (HERE / "requirements.txt").read_text(encoding="utf-8").splitlines()
setup(
    install_requires=[line for line in lines if line[:1].isalpha()],
    packages=sorted({*find_packages(include=["pendulum_kit*"]), *DATA}),
    package_data=DATA,
)
