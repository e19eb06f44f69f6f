"""Lower a Puzzle to a Model. This is the only place that turns a rule into rows.

Row t is the tally that `puzzle.low[t]` and `puzzle.high[t]` bound: first one row for each clue,
then each clue's second count if it has one. The rules' rows follow.
"""

from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from ..puzzle import Code, Puzzle
from ..runtime.budget import Budget
from .grid import Grid
from .guess_rows import guess_rows, present_rows
from .model import ONE, Model, Row
from .words import table_words


class RuleRow(NamedTuple):
    """`kind` is a word that any format takes in a name, and `note` says what the row means."""

    kind: str
    note: str
    row: Row


def build_model(puzzle: Puzzle, budget: Budget) -> Model:
    return Lowering(puzzle).model(budget)


def clue_rows(puzzle: Puzzle, clue: int) -> range:
    """The rows of a clue: one for each of its counts."""
    return range(clue, len(puzzle.low), len(puzzle.clues))


class Lowering:
    """Counting the symbols present anywhere, where they can repeat, takes auxiliary groups.

    Each symbol d gets one, whose cell n[d, c] says that the secret holds d exactly c times.
    `repeats[d]` lists those cells, from c = 0.
    """

    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle = puzzle
        self.grid = Grid(puzzle)
        self.repeats: list[range] = []
        self._start = self.grid.start
        if puzzle.scoring.tallies_present and not puzzle.no_repeats:
            self._start = self._start[:]
            for cells in self._symbol_cells(range(puzzle.length)):
                self._start.append(self._start[-1] + len(cells) + 1)
                self.repeats.append(range(*self._start[-2:]))

    def model(self, budget: Budget) -> Model:
        puzzle, grid, clues = self.puzzle, self.grid, len(self.puzzle.clues)
        words = None if puzzle.candidates is None else self._words(budget)
        listed = clues if puzzle.scoring.tallies_matches and not puzzle.surplus else 0
        row_start, row_cells, coefficients = guess_rows(
            puzzle.coded if listed else "",
            grid.start,
            grid.symbol_of,
            puzzle.scoring.weights if listed else None,
            budget.check,
        )
        rows = row_start, row_cells, puzzle.low[:listed], puzzle.high[:listed]
        copies = ONE * (len(self._start) - 1)
        model = Model(self._start, copies, *rows, words, coefficients, len(self.repeats))
        if puzzle.surplus:
            pairs = map(puzzle.pairs, range(clues))
            model = model.with_rows(map(self.match_row, pairs, puzzle.low, puzzle.high))
        if puzzle.scoring.tallies_present:
            first = len(puzzle.low) - clues
            bounds = zip(puzzle.low[first:], puzzle.high[first:], strict=True)
            model = model.with_plain_rows(self._present_rows(puzzle.coded, bounds, budget.check))
        if puzzle.distinct or puzzle.uses or puzzle.pairing or puzzle.constraints or self.repeats:
            model = model.with_rows(self._checked_rule_rows(budget))
        return model

    def implied_rows(self) -> list[Row]:
        """Rows that the Model's own imply, but with which presolve gets much further."""
        if not self.repeats:
            return []
        cells = [cell for counted in self.repeats for cell in counted[1:]]
        coefficients = [times for counted in self.repeats for times in range(1, len(counted))]
        # The repeats add up to the length, unless a symbol that is not counted takes part of it.
        length, all_counted = self.puzzle.length, len(self.repeats) == self.grid.symbols
        return [Row(cells, length * all_counted, length, coefficients)]

    def match_row(self, pairs: Iterable[tuple[int, int]], low: int, high: int) -> Row:
        """The weights of these (position, symbol) pairs that the secret holds."""
        weights = self.puzzle.scoring.weights
        terms = [(pair, weights[pair[0]] if weights else 1) for pair in pairs]
        return self._row(terms, low, high)

    def present_row(self, guess: Code, low: int, high: int) -> Row:
        """The sum, over the symbols, of the lesser of the guess's count and the secret's."""
        return next(self._present_rows(guess, [(low, high)], lambda: None))

    def rule_rows(self) -> Iterator[RuleRow]:
        """The rows after the clues', in their order."""
        puzzle, names = self.puzzle, self.puzzle.alphabet
        if puzzle.distinct:
            covered = sorted(set(range(puzzle.length)).difference(puzzle.distinct_except))
            # With no symbol to spare, each is used: the tighter row propagates much better.
            least = int(puzzle.known_symbols == len(names) <= len(covered))
            for name, cells in zip(names, self._symbol_cells(covered), strict=False):
                yield RuleRow("distinct", f"symbol {name} does not repeat", Row(cells, least, 1))
        if puzzle.uses or self.repeats:
            yield from self._count_rows()
        if puzzle.pairing:
            yield from self._pairing_rows()
        index = {name: symbol for symbol, name in enumerate(names)} if puzzle.constraints else {}
        for number, (terms, low, high) in enumerate(puzzle.constraints, 1):
            reach = sum(map(abs, terms.values()))
            row = self._row(
                (((at, index[name]), value) for (at, name), value in terms.items()),
                -reach if low is None else low,
                reach if high is None else high,
            )
            yield RuleRow("constraint", f"constraint {number}", row)

    def _present_rows(
        self, guesses: Code, bounds: Iterable[tuple[int, int]], poll: Callable[[], None]
    ) -> Iterator[Row]:
        length = self.puzzle.length
        if self.repeats:
            start, cells, values = present_rows(guesses, length, self._start[length:], poll)
        for number, (low, high) in enumerate(bounds):
            poll()
            if self.repeats:
                entries = slice(start[number], start[number + 1])
                yield Row(cells[entries], low, high, values[entries])
            else:
                guessed = set(map(ord, guesses[number * length : (number + 1) * length]))
                yield self._row((((at, s), 1) for at in range(length) for s in guessed), low, high)

    def _checked_rule_rows(self, budget: Budget) -> Iterator[Row]:
        for rule in self.rule_rows():
            budget.check()
            yield rule.row

    def _count_rows(self) -> Iterator[RuleRow]:
        length = self.puzzle.length
        for symbol, cells in enumerate(self._symbol_cells(range(length))):
            name = self.puzzle.alphabet[symbol]
            if uses := [use for use in self.puzzle.uses if use.symbol in (None, name)]:
                low, high = max(use.low for use in uses), min(use.high for use in uses)
                yield RuleRow(
                    "uses", f"how often {name} occurs", Row(cells, low, min(high, length))
                )
            if self.repeats:
                # The cells that hold the symbol, and the count of those that do not, make up all.
                coefficients = [*[1] * len(cells), *range(len(cells), 0, -1)]
                row = Row(
                    [*cells, *self.repeats[symbol][:-1]], len(cells), len(cells), coefficients
                )
                yield RuleRow("repeats", f"the repeats of {name} are counted", row)

    def _pairing_rows(self) -> Iterator[RuleRow]:
        people = self.puzzle.positions or ()
        symbol = [self.puzzle.alphabet.index(name) for name in people]
        if len(people) % 2:
            # The rows below imply this, but a search would take for ever to see it.
            yield RuleRow("pairing", "an odd number cannot pair up", Row((), 1, 1))
        for one, other in combinations(range(len(people)), 2):
            row = self._row([((one, symbol[other]), 1), ((other, symbol[one]), -1)], 0, 0)
            yield RuleRow("pairing", f"{people[one]} and {people[other]} are mutual", row)

    def _row(self, terms: Iterable[tuple[tuple[int, int], int]], low: int, high: int) -> Row:
        cells = [(self.grid.cell(*pair), value) for pair, value in terms]
        kept = sorted((cell, value) for cell, value in cells if cell is not None)
        return Row([cell for cell, _ in kept], low, high, [value for _, value in kept])

    def _symbol_cells(self, positions: Sequence[int]) -> list[Sequence[int]]:
        """For each symbol but the unseen one, its cells at these positions."""
        grid, known = self.grid, self.puzzle.known_symbols
        if grid.symbol_of is None and len(positions) == self.puzzle.length:
            return [range(symbol, grid.cells, grid.symbols) for symbol in range(known)]
        cells = [array("i") for _ in range(grid.symbols)]
        for position in positions:
            for cell, symbol in enumerate(self.puzzle.allowed(position), grid.start[position]):
                cells[symbol].append(cell)
        return [*cells[:known]]

    def _words(self, budget: Budget) -> list[str]:
        """The candidates that the options allow, with each group's cell counted from its first."""
        grid, codes = self.grid, self.puzzle.candidate_codes
        if grid.symbol_of is None and not self.repeats:
            return list(codes)
        return table_words(codes, grid.start, grid.symbol_of, len(self.repeats), budget.check)
