"""Count secrets without repeats by inclusion and exclusion, so that no table holds every symbol.

Write the weight of a cell that some clue names as 1 + (its rows - 1). A position then either takes
such a cell, with or without its rows and signed accordingly, or is left open. Only the former claim
a symbol in the tables, as rooks do on a sparse board. With s positions left open, the symbols
that remain fill them in (symbols - length + s)! / (symbols - length)! ways.
"""

from math import perm

from ..model.model import Assignment
from ..model.reduction import Reduction
from ..runtime.budget import Budget
from .system import Cell, Goal, Group, System, Tally, columns_of, slack_group
from .tables import Opening, Tables


class Rooks:
    """Stands in for the Tables of `system`, the whole reduced Model of a `distinct` puzzle."""

    def __init__(
        self, reduction: Reduction, system: System, budget: Budget, goal: Goal, guess: Assignment
    ) -> None:
        model = reduction.original
        self._reduction = reduction
        self._system = system
        self._budget = budget
        self._goal = goal
        self._guess = set(guess).difference(reduction.settled)
        self._length, self._symbols = model.groups, len(model.group(0))
        clues = model.keeping(range(model.rows - self._symbols))
        self._matches = list(clues.high)
        columns = enumerate(columns_of(clues, budget))
        self._board = {cell: rows for cell, rows in columns if rows or cell in self._guess}
        self._named = {cell % self._symbols for cell in self._board}
        self._tables, self._cells = self._tables_without(None)
        self.boxes = self._tables.boxes

    def grow(self, seconds: float) -> bool:
        return self._tables.grow(seconds)

    def forecast(self) -> tuple[float, float]:
        least, likely = self._tables.forecast()
        runs = 2 + len(self._named) if self._goal == "shares" else 1
        return runs * least, runs * likely

    def tally(self) -> Tally:
        modulus, symbols = 1 << self._bits(), self._symbols
        tally = self._tables.tally()
        del self._tables
        if self._goal != "shares" or not tally.total % modulus:
            spread = {marks: ways % modulus for marks, ways in tally.spread.items()}
            return Tally(tally.total % modulus, spread=spread)
        counts = [0] * (self._length * symbols)
        for cells, shares in zip(self._cells, tally.shares, strict=False):
            for cell, share in zip(cells, shares[1:], strict=True):
                counts[cell] += share
        # An open position takes a symbol only if no rook has it: one more count for each symbol.
        left_open: dict[int, Tally] = {}
        for symbol in range(symbols):
            alike = symbol if symbol in self._named else -1
            if alike not in left_open:
                left_open[alike] = self._tables_without(symbol)[0].tally()
            for position, shares in enumerate(left_open[alike].shares[: self._length]):
                counts[position * symbols + symbol] += shares[0]
        return Tally(tally.total % modulus, self._reduced([count % modulus for count in counts]))

    def _bits(self) -> int:
        return perm(self._symbols, self._length).bit_length()

    def _tables_without(self, reserved: int | None) -> tuple[Tables, list[list[int]]]:
        """Tables in which one open position has the reserved symbol, and the cells of each move.

        The rows are the clues, then one for each symbol, then one that counts the rooks.
        """
        length, symbols, matches = self._length, self._symbols, self._matches
        rooks = len(matches) + symbols
        moves: list[list[Cell]] = [[Cell((), 1)] for _ in range(length)]
        cells: list[list[int]] = [[] for _ in range(length)]
        for cell, rows in self._board.items():
            position, symbol = divmod(cell, symbols)
            if symbol != reserved:
                claim = len(matches) + symbol, rooks
                possible = all(matches[row] for row in rows)
                counted = Cell((*rows, *claim), 1, cell in self._guess)
                moves[position] += [Cell(claim, -1)] + [counted] * possible
                cells[position] += [cell] * (1 + possible)
        claimed = self._named - {reserved}
        groups = [Group(position, 1, tuple(moves[position])) for position in range(length)]
        groups += [slack_group(len(matches) + symbol) for symbol in claimed]
        targets = [*matches, *(int(symbol in claimed) for symbol in range(symbols)), length]
        fixed = int(reserved is not None)
        ways = [0] * fixed + [perm(symbols - length + s, s) for s in range(length + 1 - fixed)]
        opening = Opening(rooks, ways, self._bits())
        return Tables(System(groups, targets), self._budget, self._goal, opening), cells

    def _reduced(self, counts: list[int]) -> list[list[int]]:
        """Counts for the original cells, as shares of the reduced ones. Slack gets none."""
        reduction = self._reduction
        shares = [0] * sum(len(group.cells) for group in self._system.groups)
        for count, cell in zip(counts, reduction.cell_map, strict=True):
            if cell >= 0:
                shares[cell] = count * reduction.multiplicity[cell]
        return self._system.by_group(shares)
