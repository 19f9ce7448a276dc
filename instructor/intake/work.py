"""Tell a student's own words and code from ours, and find work that no test can have seen."""

import ast
import re
from dataclasses import dataclass, field
from difflib import get_close_matches

from ..assignment import Question
from ..cells import LABEL, PLACEHOLDER, bound_names, line_key, names_bound_by, parse, read_names
from ..common import digest
from .rebuild import Placed, Rebuilder

NEVER_HAD = "this copy never had that question, or its cell was deleted"
_TEXT_STUB = "YOUR ANSWER HERE"
_REMARK = re.compile(r"""#\s*\w|\"\"\"|'''|["'][^"'\n]*(\w[,.]? \w|[^\x00-\x7f]{4})""")


@dataclass
class Work:
    """What a student did for one question, for the instructor to read."""

    text: str = ""
    code: str = ""
    doubt: str = ""  # why a mark that is short of full cannot be trusted
    elsewhere: str = ""  # for a blank written answer: all that may be the answer after all
    cells: list[str] = field(default_factory=list)  # those that the text is from, whole

    @property
    def fingerprint(self) -> str:
        """A short name for a written answer, whatever its spaces."""
        return "y" + digest([f"{self.text} {self.code}".split(), self.elsewhere.split()])[:8]


@dataclass
class _Part:
    """The lines of one cell that are the student's own."""

    placed: Placed
    role: str
    own: str
    is_text: bool
    doubtful: str = ""  # lines that are more likely an earlier wording of ours


@dataclass
class Reading:
    """The work for each question, and any text that belongs to none."""

    work: dict[str, Work] = field(default_factory=dict)
    other_text: str = ""
    unread: str = ""  # text outside the cells that ask for it, and answers made into comments


class Reader:
    """Reads the rebuilt notebooks of one class."""

    def __init__(self, rebuilder: Rebuilder) -> None:
        self.slots, self.questions = rebuilder.slots, rebuilder.assignment.questions
        self.asked, self.blanks = rebuilder.asked, set(rebuilder.blanks)
        self.lines = {line.strip() for slot in self.slots for line in slot.released.splitlines()}
        self.lines.discard("")
        self.essays = {q.slot - above for q in self.questions if q.written for above in (0, 1)}
        self.is_all_ours = rebuilder.is_all_ours
        self.reads = {q.id: read_names(self.slots[q.slot].source) for q in self.questions}

    def read(self, cells: list[Placed], wording: frozenset[str]) -> Reading:
        """Sort out one notebook, which was released with the lines whose keys are `wording`."""
        parts = [self._part(placed, wording) for placed in cells if placed.edited]
        claimed = {placed.claim for placed in cells}
        reading, unused = Reading(), list(parts)
        aside: list[str] = []
        unread = [part for part in parts if _is_stray_text(part)]
        for question in self.questions:
            if question.written:
                places = self._places(question)
                mine = [p for p in unused if p.placed.where in places]
                texts = [part for part in mine if part.is_text and part.own]
                if not question.task:  # Code beside a written answer is most likely a helper.
                    aside += [p.own for p in mine if texts and not p.is_text and not p.role]
                    mine = [p for p in mine if p.is_text or not (texts or p.role)]
                else:
                    unread = [part for part in unread if part not in mine]
                unused = [part for part in unused if part not in mine]
                reading.work[question.id] = _written(question, mine)
            else:
                reading.work[question.id] = self._tested(question, parts, cells)
        other = [part.own for part in unused if part.is_text] + [part.doubtful for part in parts]
        reading.other_text = _join(other + aside)
        code = "\n".join(part.own for part in parts if not part.is_text)
        names = "|".join(sorted(set().union(*self.asked.values())))
        disabled = re.findall(rf"(?m)^ *#+ *(?:(?:{names}) *=|def (?:{names})\b).*", code)
        reading.unread = _join([part.own or part.doubtful for part in unread] + disabled)
        remarks = [p.own for p in unused if not p.is_text and _may_be_prose(p)]
        for question in self.questions:
            work = reading.work[question.id]
            if question.written and not work.text and not work.code:
                work.elsewhere = _join([reading.other_text, *remarks])
                if question.slot not in claimed:
                    work.doubt = NEVER_HAD
        return reading

    def unknown_lines(self, source: str) -> list[str]:
        """Return the lines of a cell that the assignment does not have, and the blank ones."""
        return [line for line in source.splitlines() if line.strip() not in self.lines]

    def _part(self, placed: Placed, wording: frozenset[str]) -> _Part:
        cell = placed.cell
        role = "" if placed.claim is None else self.slots[placed.claim].role
        unknown = self.unknown_lines(cell.source)
        own = [line for line in unknown if not line.strip() or line_key(line) not in wording]
        tree = parse(cell.source) if cell.is_code else None
        prose = not role and placed.where in self.essays and not (tree and tree.body)
        is_text = not cell.is_code or role == "written" or prose
        doubtful: list[str] = []
        if placed.claim is not None and not cell.is_code and len(own) == len(unknown):
            released = self.slots[placed.claim].released.splitlines()
            missing = [line for line in released if line.strip() not in cell.source + _TEXT_STUB]
            if missing and self.is_all_ours(placed.claim):
                doubtful, own = own, []
            elif role == "written":
                count = _old_label(own, missing, stub=_TEXT_STUB in cell.source)
                doubtful, own = own[:count], own[count:]
        return _Part(placed, role, "\n".join(own).strip(), is_text, "\n".join(doubtful).strip())

    def _places(self, question: Question) -> range:
        """A written answer is beside its cell. A task's goes on to the next heading."""
        end = question.slot + 1
        while question.task and end < len(self.slots):
            slot = self.slots[end]
            if slot.role == "written" or (not slot.is_code and slot.released.startswith("#")):
                break
            end += 1
        return range(question.slot - 1, end)

    def _tested(self, question: Question, parts: list[_Part], cells: list[Placed]) -> Work:
        """Doubt a mark if the test reads a name that has no value, for some reason but idleness."""
        last_answer = max((i for i in self.asked if i < question.slot), default=-1)
        start = max((q.slot for q in self.questions if q.slot < last_answer), default=-2)
        needed = {i: names & self.reads[question.id] for i, names in self.asked.items()}
        needed = {i: names for i, names in needed.items() if start < i <= last_answer}
        blank = set().union(*needed.values()) - {n for part in parts for n in _answered(part)}
        if not blank:
            return Work()
        claimed = {placed.claim for placed in cells}
        if any(names & blank and slot not in claimed for slot, names in needed.items()):
            return Work(doubt=NEVER_HAD)
        last_test = max(q.slot for q in self.questions if not q.written)
        nearby = [
            part
            for part in parts
            if start < part.placed.where <= question.slot
            or (part.placed.where >= last_test and not part.role and not part.is_text)
        ]
        expected = set().union({"student_id"}, *self.asked.values()) - blank
        if code := _join([part.own for part in nearby if _does_more(part, expected)]):
            doubt = f"{', '.join(sorted(blank))} has no value, but there is other work"
            return Work(code=code, doubt=doubt + ", which may be the answer under another name")
        mentioned = {name for placed in cells for name in bound_names(placed.cell.source)}
        readable = all(parse(part.placed.cell.source) for part in nearby if not part.is_text)
        return Work(doubt=NEVER_HAD if readable and blank & self.blanks - mentioned else "")


def _written(question: Question, parts: list[_Part]) -> Work:
    texts = sorted((part for part in parts if part.is_text), key=lambda p: p.placed.where)
    code = [p for p in parts if not p.is_text and (p.placed.where >= question.slot or not p.role)]
    cells = [part.placed.cell.source for part in texts]
    return Work(_join([p.own for p in texts]), _join([p.own for p in code]), cells=cells)


def _old_label(own: list[str], missing: list[str], *, stub: bool) -> int:
    """Count the lines above a written answer that look like the `missing` ones of its label."""
    filled = [i for i, line in enumerate(own) if line.strip()]
    count = 0
    for i in (filled if stub else filled[:-1])[: len(missing)]:
        labels = LABEL.fullmatch(own[i]) and any(map(LABEL.fullmatch, missing))
        if not labels and not get_close_matches(own[i][:2000], missing):
            break
        count = i + 1
    return count


def _answered(part: _Part) -> set[str]:
    """Return the names to which a cell gives a value."""
    source = PLACEHOLDER.sub("", part.placed.cell.source)
    statements = tree.body if (tree := parse(source)) else []
    return {name for node in statements if not _is_stub(node) for name in names_bound_by(node)}


def _is_stub(statement: ast.stmt) -> bool:
    """Say whether a statement is a function that still has `return ...` in it."""
    values = [node.value for node in ast.walk(statement) if isinstance(node, ast.Return)]
    return any(isinstance(value, ast.Constant) and value.value is ... for value in values)


def _does_more(part: _Part, expected: set[str]) -> bool:
    """Say whether a student's cell has a comment, or more than imports and `expected` answers."""
    source = part.placed.cell.source
    if part.is_text or not (tree := parse(source)):
        return False  # Text, and code that cannot run, are shown to the instructor anyway.
    lines, own = source.splitlines(), set(map(str.strip, part.own.splitlines())) - {""}
    return any(line.startswith("#") for line in own) or any(
        own & set(map(str.strip, lines[node.lineno - 1 : node.end_lineno]))
        and not isinstance(node, ast.Import | ast.ImportFrom | ast.Pass)
        and not names_bound_by(node) & expected
        for node in tree.body
    )


def _is_stray_text(part: _Part) -> bool:
    """An added cell of code that has no statement in it, only comments, is text too."""
    if part.is_text or part.role:
        return part.is_text and part.role != "written"
    return not ((tree := parse(part.placed.cell.source)) and tree.body)


def _may_be_prose(part: _Part) -> bool:
    """An added cell may hold a written answer, as may a comment or a string in any other."""
    own = re.sub(r"(?m)^student_id *=.*|# YOUR CODE HERE", "", part.own)
    return not part.role or not parse(part.placed.cell.source) or bool(_REMARK.search(own))


def _join(texts: list[str]) -> str:
    return "\n\n".join(dict.fromkeys(filter(None, texts)))
