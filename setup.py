"""Give setuptools the packages in requirements.txt, whose `-e .` line it cannot read itself."""

from pathlib import Path

from setuptools import setup

lines = Path(__file__).with_name("requirements.txt").read_text(encoding="utf-8").splitlines()
setup(install_requires=[line for line in lines if line[:1].isalpha()])
