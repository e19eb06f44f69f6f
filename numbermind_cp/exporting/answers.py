"""Read what an outside solver says about an exported model."""

import re
from typing import NamedTuple

from ..model.grid import Grid
from ..puzzle import Code, Puzzle
from ..puzzle.wording import brief
from ..runtime.errors import InputError

# The competitions' `s` line, MiniSat's result file, and HiGHS's model status.
_VERDICT = re.compile(
    r"^(?:s +([A-Z][A-Z ]*)|(SAT|UNSAT|INDET)|Model status(?:: *|\s*\n)([A-Za-z ]+)) *$", re.M
)
_SATISFIABLE = {
    **dict.fromkeys(("SATISFIABLE", "OPTIMUM FOUND", "SAT", "Optimal"), True),
    **dict.fromkeys(("UNSATISFIABLE", "UNSAT", "Infeasible"), False),
}
_LITERAL = re.compile(r"([-~]?)x?([0-9]{1,10})")
_NUMBER = r"[-+]?[0-9]+(?:\.[0-9]*)?(?:e[-+]?[0-9]+)?"
# A variable in HiGHS's raw and sparse styles, and in its pretty one.
_RAW = re.compile(rf"^x(?P<number>[0-9]{{1,10}}) (?P<value>{_NUMBER})(?: [0-9]+)?$", re.M)
_PRETTY = re.compile(rf" (?P<value>{_NUMBER}) +Integer +x(?P<number>[0-9]{{1,10}}) *$", re.M)


class SolverAnswer(NamedTuple):
    """`satisfiable` is None where the solver gave up. A solution is its true variables, from 1."""

    satisfiable: bool | None
    solutions: list[set[int]]


def parse_answer(text: str) -> SolverAnswer:
    """Takes a SAT or pseudo-Boolean solver's output, or a HiGHS solution file."""
    text = text.replace("\r\n", "\n")
    verdicts = {_SATISFIABLE.get("".join(found).strip()) for found in _VERDICT.findall(text)}
    highs = re.search("^Model status", text, re.M)
    solutions = _highs_solutions(text) if highs else _listed_solutions(text)
    if not verdicts and not solutions:
        raise InputError("the answer has no `s` line, `v` line or HiGHS model status")
    if False in verdicts and highs:
        # HiGHS may print the last point that it tried.
        return SolverAnswer(False, [])
    if solutions or True in verdicts:
        return SolverAnswer(True, solutions)
    return SolverAnswer(False if False in verdicts else None, [])


def secret_code(puzzle: Puzzle, true: set[int]) -> Code:
    """The secret that these variables spell. It has not been checked against the clues."""
    grid, cells = Grid(puzzle), []
    for position in range(puzzle.length):
        taken = [c for c in range(*grid.start[position : position + 2]) if c + 1 in true]
        if len(taken) != 1:
            raise InputError(
                f"the answer gives {puzzle.position_name(position)} {len(taken) or 'no'} symbols: "
                "it is cut short, or was made for another puzzle or alphabet"
            )
        cells += taken
    return grid.code(tuple(cells))


def _listed_solutions(text: str) -> list[set[int]]:
    """A solution ends at a 0, or where clasp announces the next."""
    solutions: list[set[int]] = []
    ended = True
    for line in re.sub(r"\ASAT\n(?=.)", "v ", text).split("\n"):
        ended |= line.startswith("c Answer")
        for word in line[2:].split() if line.startswith(("v ", "v\t")) else ():
            if (literal := _LITERAL.fullmatch(word)) is None:
                raise InputError(
                    f"a `v` line has {brief(word)}: the answer is cut short or damaged"
                )
            if ended:
                solutions.append(set())
            ended = word == "0"
            if not literal[1] and not ended:
                solutions[-1].add(int(literal[2]))
    return solutions


def _highs_solutions(text: str) -> list[set[int]]:
    primal = text.partition("# Dual solution values")[0]
    values = [*_RAW.finditer(primal), *_PRETTY.finditer(primal)]
    true = {int(found["number"]) for found in values if float(found["value"]) > 0.5}
    return [true] if true else []
