"""The textbook 0-1 model of a puzzle, as the peers read it. It owes nothing to our own Model."""

from collections import Counter
from itertools import count, pairwise
from typing import NamedTuple

import numbermind_cp as nm


class Linear(NamedTuple):
    """`terms` maps variables, from 0, to coefficients."""

    terms: dict[int, int]
    low: int
    high: int


def linear_rows(puzzle: nm.Puzzle) -> tuple[int, int, list[Linear]]:
    """The number of cells, the number of variables with any that follow them, and the rows."""
    numbers, weights = count(), puzzle.scoring.weights or [1] * puzzle.length
    x = [{symbol: next(numbers) for symbol in puzzle.allowed(at)} for at in range(puzzle.length)]
    cells, symbols = sum(map(len, x)), range(len(puzzle.alphabet))
    rows = [Linear(dict.fromkeys(at.values(), 1), 1, 1) for at in x]
    for clue in range(len(puzzle.clues)):
        guess = zip(x, map(ord, puzzle.guess(clue)), weights, strict=True)
        terms = {at[symbol]: weight for at, symbol, weight in guess if symbol in at}
        rows.append(Linear(terms, puzzle.low[clue], puzzle.high[clue]))
    if puzzle.distinct:
        rows += [Linear({at[symbol]: 1 for at in x}, 0, 1) for symbol in symbols]
    if puzzle.scoring.tallies_present:
        # more_than[d][k] says that the secret holds d more than k times.
        more_than = [[next(numbers) for _ in x] for _ in symbols]
        for symbol, steps in enumerate(more_than):
            rows.append(Linear({at[symbol]: 1 for at in x} | dict.fromkeys(steps, -1), 0, 0))
            rows += [Linear({fewer: 1, more: -1}, 0, 1) for fewer, more in pairwise(steps)]
        for clue, present in enumerate(puzzle.low[len(puzzle.clues) :]):
            guessed = Counter(symbol for _, symbol in puzzle.pairs(clue))
            terms = {step: 1 for d, times in guessed.items() for step in more_than[d][:times]}
            rows.append(Linear(terms, present, present))
    return cells, next(numbers), rows


def bit_rows(puzzle: nm.Puzzle) -> tuple[int, list[Linear]]:
    """With two symbols: one variable for each position, which is 1 for the second symbol."""
    rows, weights = [], puzzle.scoring.weights or [1] * puzzle.length
    for clue in range(len(puzzle.clues)):
        terms = {at: weights[at] * (2 * symbol - 1) for at, symbol in puzzle.pairs(clue)}
        shift = sum(value for value in terms.values() if value < 0)
        rows.append(Linear(terms, puzzle.low[clue] + shift, puzzle.high[clue] + shift))
    return puzzle.length, rows


def opb_text(puzzle: nm.Puzzle) -> str:
    _, variables, rows = linear_rows(puzzle)
    lines = []
    for terms, low, high in rows:
        sides = [(1, "=", low)] if low == high else [(1, ">=", low), (-1, ">=", -high)]
        for sign, relation, bound in sides:
            written = " ".join(f"{sign * value:+} x{each + 1}" for each, value in terms.items())
            lines.append(f"{written or '+0 x1'} {relation} {bound} ;\n")
    return f"* #variable= {variables} #constraint= {len(lines)}\n" + "".join(lines)


def system_text(variables: int, rows: list[Linear]) -> str:
    """Equations for solvediophant, in which each range has a bounded variable for its slack."""
    ranged = [row for row in rows if row.low < row.high]
    lines = [f"{len(rows)} {variables + len(ranged)} 1"]
    for row in rows:
        entries = [row.terms.get(each, 0) for each in range(variables)]
        entries += [int(row is other) for other in ranged]
        lines.append(" ".join(map(str, [*entries, row.high])))
    if ranged:
        bounds = [1] * variables + [row.high - row.low for row in ranged]
        lines += [f"BOUNDS {len(bounds)}", " ".join(map(str, bounds))]
    return "\n".join(lines) + "\n"
