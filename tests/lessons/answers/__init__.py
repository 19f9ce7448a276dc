"""Answers as students might type them, one file for each lesson and problem set.

They are model-labelled, and none comes from a real student. A language model wrote them from the
notebooks alone, except for the first ones of lessons 8 to 11 and a few later ones, whose writers
knew the declared mistakes. Each has

exercise  its name in the lesson's `practice` module
code      what is typed in the exercise's cell
label     "right" or "wrong"
slip      for a wrong one, what its writer meant to get wrong
slips     how many slips that is, where its writer counted them
cause     the diagnosis that it gets, added after reading that it is true of the answer
"""

import tomllib
from pathlib import Path

ANSWERS = [
    {"lesson": path.stem, **answer}
    for path in sorted(Path(__file__).parent.glob("*.toml"))
    for answer in tomllib.loads(path.read_text(encoding="utf-8"))["answer"]
]
