"""Give setuptools what it cannot find alone: requirements.txt, less `-e .`, and the pages."""

from pathlib import Path

from setuptools import find_packages, setup

DATA = ["pendulum_kit.docs", "pendulum_kit.notebooks"]
lines = Path(__file__).with_name("requirements.txt").read_text(encoding="utf-8").splitlines()
setup(
    install_requires=[line for line in lines if line[:1].isalpha()],
    packages=[*find_packages(include=["pendulum_kit*"]), *DATA],
)
