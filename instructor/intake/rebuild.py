"""Rebuild a submission on the released notebook: our given cells and tests, the student's work.

Nothing that the student wrote is dropped. A cell that cannot be recognised stays beside its
neighbours, and an edited copy of a given cell or a test is simply more of the student's code.
"""

import builtins
import re
from collections import defaultdict
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from typing import Any

from ..assignment import FORMAT, Assignment
from ..cells import (
    PLACEHOLDER,
    bound_names,
    changed_names,
    global_symbols,
    number_recipes,
    parse,
    read_names,
    typed_ids,
)
from .submissions import Cell, Submission

Job = dict[str, Any]


@dataclass(frozen=True)
class Placed:
    """A submitted cell, the released cell that it began as, and the one after which it belongs."""

    cell: Cell
    claim: int | None
    where: int
    edited: bool


class Rebuilder:
    """Recognises the cells of one assignment in whatever state they come back."""

    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment
        self.slots = slots = assignment.slots
        self.by_grade_id = {slot.grade_id: i for i, slot in enumerate(slots) if slot.grade_id}
        self.by_cell_id = {slot.cell_id: i for i, slot in enumerate(slots)}
        texts = [slot.released.strip() for slot in slots]
        self.texts = set(texts)
        self.by_text = {text: i for i, text in enumerate(texts) if texts.count(text) == 1}
        work = {i: s for i, s in enumerate(slots) if s.is_code and s.role in ("answer", "written")}
        self.asked = {i: s.asked for i, s in work.items()}
        given = [s for slot in slots if slot.role == "given" for s in global_symbols(slot.source)]
        self.objects = {symbol.get_name() for symbol in given if symbol.is_assigned()}
        # A given object that the solution changes, such as a table to fill in, is an answer too.
        answers = {n for s in work.values() for n in changed_names(s.source)} & self.objects
        self.answer_names = sorted(answers.union(*(bound_names(s.source) for s in work.values())))
        self.blanks = [name for s in work.values() for name, _ in PLACEHOLDER.findall(s.released)]
        self.shared = self._shared_names()
        self.recipes = {r for slot in slots if slot.is_code for r in number_recipes(slot.released)}

    def _shared_names(self) -> list[str]:
        """Return the globals that tests set, change or delete for the answers to see."""
        code = [slot for slot in self.slots if slot.is_code]
        tests = [slot.source for slot in code if slot.role == "test"]
        visible = {name for s in code if s.role != "test" for name in read_names(s.source)}
        visible |= {name for s in code if s.role == "given" for name in bound_names(s.source)}
        visible |= vars(builtins).keys() - {"_"}
        rebound = {s.get_name() for test in tests for s in global_symbols(test) if s.is_assigned()}
        rebound |= {name for test in tests for name in changed_names(test)} & self.objects
        if any(re.search(r"__main__|globals\(\)|patch\.(dict|object)", test) for test in tests):
            return sorted(visible)  # as with `mock.patch`, which may set any of them
        return sorted(rebound & visible)

    def mismatch(self, file: Submission) -> str:
        """Say why a notebook is not this assignment, or return nothing if it is."""
        if file.assignment not in ("", self.assignment.name):
            return f"is the wrong assignment: it is {file.assignment[:64]}"
        familiar = {cell.source.strip() for cell in file.cells} & self.texts
        if len(familiar) > len(self.texts) / 2:
            return ""
        bound = {name for cell in file.cells if cell.is_code for name in bound_names(cell.source)}
        answered = sum(bool(names & bound) for names in self.asked.values())
        if answered > len(self.asked) / 2 or (file.assignment and answered):
            return ""
        return f"is the wrong assignment: it has too little of {self.assignment.name} in it"

    def doubt(self, file: Submission) -> str:
        """Say why this assignment's tests cannot be trusted on a notebook, if they cannot."""
        if file.format not in (None, *range(1, FORMAT + 1)):
            return f"was released in format {file.format}, which needs a newer Pendulum Kit"
        theirs = {r for cell in file.cells if cell.is_code for r in number_recipes(cell.source)}
        if theirs and self.recipes and not theirs & self.recipes:
            return "draws different numbers: that cell was edited, by the student or since release"
        return ""

    def model(self, student_id: str) -> Job:
        """Return the job that marks the instructor's own solutions."""
        return self._job({i: [self.slots[i].source] for i in self.asked}, student_id, False)

    def rebuild(self, cells: tuple[Cell, ...], student_id: str) -> tuple[Job, list[Placed]]:
        """Return the job for the runner, and the released cell after which each cell was put."""
        cells = self._rejoin(cells)
        claims = [self.claim(cell) for cell in cells]
        blocks = SequenceMatcher(None, claims, range(len(self.slots)), False).get_matching_blocks()
        in_order = {block.a + k for block in blocks for k in range(block.size)}
        edited = [cell.source.strip() not in self.texts | {""} for cell in cells]
        filled = {claims[i] for i in in_order if edited[i]}
        code: dict[int, list[str]] = defaultdict(list)
        placed = []
        place, previous, rearranged = -1, -1, False
        for i, (cell, claim) in enumerate(zip(cells, claims, strict=True)):
            if claim is not None and i in in_order:
                place = previous = claim
            if not edited[i]:
                placed.append(Placed(cell, claim, place, edited=False))
                continue
            role = "" if claim is None else self.slots[claim].role
            where = place
            if claim is not None and (
                role == "written" or claim not in filled or claim == previous
            ):
                where = previous = claim  # moved: it goes back to its question
            rearranged |= i not in in_order or role in ("given", "test")
            placed.append(Placed(cell, claim, where, edited=True))
            if (cell.is_code and role != "written") or claim in self.asked:
                code[where].append(cell.source)
        return self._job(code, student_id, rearranged), placed

    def claim(self, cell: Cell) -> int | None:
        """Find the released cell that this one is, or began as."""
        for key, index in (
            (cell.source.strip(), self.by_text),
            (cell.grade_id, self.by_grade_id),
            (cell.cell_id, self.by_cell_id),
        ):
            if key in index:
                return index[key]
        if cell.is_code:
            bound = bound_names(cell.source)
            if bound == {"student_id"}:
                return [slot.role for slot in self.slots].index("id")
            return next((i for i, names in self.asked.items() if names & bound), None)
        for i, slot in enumerate(self.slots):
            label, _, rest = slot.released.partition("\n")
            if slot.role == "written" and rest and cell.source.startswith(label):
                return i
        return None

    def is_all_ours(self, claim: int | None) -> bool:
        """Say whether a released cell has no place in it for an answer."""
        role = "" if claim is None else self.slots[claim].role
        tasks = [question.slot for question in self.assignment.questions if question.task]
        return role in ("text", "given", "test") or claim in tasks

    def _rejoin(self, cells: tuple[Cell, ...]) -> tuple[Cell, ...]:
        """Mend a cell that was split in the middle of a function or a bracket."""
        mended: list[Cell] = []
        for cell in cells:
            if mended and cell.is_code and (last := mended[-1]).is_code:
                whole = f"{last.source}\n{cell.source}"
                torn = cell.source.startswith(("  ", "\t")) or not parse(last.source)
                if torn and parse(whole):
                    mended[-1] = replace(last, source=whole)
                    continue
            mended.append(cell)
        return tuple(mended)

    def _filled(self, source: str) -> str:
        return PLACEHOLDER.sub(lambda line: "" if line[1] in self.blanks else line[0], source)

    def _job(self, code: dict[int, list[str]], student_id: str, retest: bool) -> Job:
        questions = self.assignment.questions
        # Placeholders are set once, first, so that a stray copy of one cannot erase an answer.
        steps: list[dict[str, Any]] = [
            {
                "kind": "given",
                "question": "",
                "source": "\n".join(f"{n} = ..." for n in self.blanks),
            }
        ]
        theirs = {name for cells in code.values() for cell in cells for name in bound_names(cell)}
        for index in range(-1, len(self.slots)):
            question = next((q for q in questions if q.slot >= index), None)
            step = {"kind": "given", "question": question.id if question else ""}
            slot = self.slots[index]
            role = slot.role if index >= 0 else ""
            if role == "id":
                steps.append({**step, "source": f"student_id = {student_id!r}"})
            elif role == "given":
                steps.append({**step, "source": slot.released})
            elif index in self.asked and not code.get(index) and not self.asked[index] & theirs:
                steps.append({**step, "kind": "student", "source": self._filled(slot.released)})
            for source in code.get(index, ()):
                if "\n" in source or ";" in source or not any(typed_ids(source)):
                    steps.append({**step, "kind": "student", "source": self._filled(source)})
            if role == "test" and question:
                test = {"source": slot.source, "visible": slot.released, "points": question.points}
                steps.append({**step, "kind": "test", **test})
        names = {"answer_names": self.answer_names, "shared": self.shared}
        return {"steps": steps, "retest": retest, **names}
