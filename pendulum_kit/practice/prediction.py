"""A prediction: the student commits to a choice, sees what happens, and gets a reply to it."""

import inspect
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from .feedback import Note, listed, quote


@dataclass(frozen=True, kw_only=True, repr=False)
class Prediction:
    """A question to answer before a demonstration. All text is Markdown, with ``$maths$``.

    Parameters
    ----------
    question
        What is asked.
    choices
        What a student may type, each with the reply that it gets afterwards.
    correct
        The right choice.
    result
        What happens and why, told to everyone afterwards.
    """

    question: str
    choices: Mapping[str, str]
    correct: str
    result: str = ""

    def __post_init__(self) -> None:
        if len({_tidy(choice) for choice in self.choices}) < max(len(self.choices), 2):
            raise ValueError(f"choices must be two or more that differ, got {list(self.choices)}")
        if self.correct not in self.choices:
            raise ValueError(f"correct must be one of {list(self.choices)}, got {self.correct!r}")

    def __repr__(self) -> str:
        return repr(self.commit())

    def _repr_markdown_(self) -> str:
        return self.commit()._repr_markdown_()

    def commit(self, guess: Any = ...) -> Note:
        """Acknowledge `guess`, without saying whether it is right."""
        question, choice = inspect.cleandoc(self.question), self._choice(guess)
        if choice is not None:
            return Note(f"You predict {quote(choice)}", f"{question}\n\nNow see what happens.")
        options = listed([quote(f'"{choice}"') for choice in self.choices], "or")
        if _skipped(guess):
            return Note("No prediction yet", f"{question}\n\nType {options}.", "untouched")
        body = f"{quote(guess)} is not one of the choices. Type {options}."
        return Note("Choose again", f"{question}\n\n{body}", "unreadable")

    def reveal(self, guess: Any = ...) -> Note:
        """Reply to `guess`. With no guess, the result stays folded away."""
        choice, result = self._choice(guess), inspect.cleandoc(self.result)
        answer = f"The answer is {quote(self.correct)}. {result}"
        if choice is None:
            return replace(self.commit(guess), fold=("Show the answer anyway", answer))
        heading, reply = f"You predicted {quote(choice)}", inspect.cleandoc(self.choices[choice])
        if choice == self.correct:
            return Note(f"{heading}, and so it is", f"{reply}\n\n{result}", "right")
        return Note(heading, f"{reply}\n\n{answer}", "wrong")

    def _choice(self, guess: Any) -> str | None:
        meant = {"True": "yes", "False": "no"}.get(str(guess), guess)
        typed = () if _skipped(guess) else (_tidy(guess), _tidy(meant))
        return next((choice for choice in self.choices if _tidy(choice) in typed), None)


def _skipped(guess: Any) -> bool:
    return guess is None or guess is ... or _tidy(guess) in ("", "…", "?")


def _tidy(text: Any) -> str:
    return "".join(str(text).casefold().split()).strip("\"'“”‘’").rstrip(".!")
