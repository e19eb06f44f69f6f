"""Count arrangements by inclusion and exclusion, so that no table holds every symbol.

This is for a Model in which many rows each say that one symbol is used at most once. Write the
value of a cell that some other row names as 1 + (its column - 1), and that of a missing cell as
1 - 1. A position then either takes such a cell, with or without its column and signed accordingly,
or is left open. Only the former claim a symbol in the tables, as rooks do on a sparse board. With
s positions left open, the symbols that remain fill them in (spare + s)! / spare! ways, where
`spare` is the number of symbols less the number of positions.
"""

from bisect import bisect_right
from math import perm, prod

from ..model.model import Model
from ..runtime.budget import Budget
from .component import Column, Component, Counts, Goal
from .layers import Layer, new_layer, slack_layers
from .tables import Opening, Tables

# Up to this many symbols, the sets of used symbols make a small table as they are.
FEW_SYMBOLS = 10


def symbol_rows(component: Component) -> list[int]:
    """Rows that share no cell, and allow each symbol once; none if the Model has no such shape.

    They hold at most one cell of a group, and every cell of the groups that they touch.
    """
    model, rows = component.model, []
    if model.rows <= FEW_SYMBOLS:
        return []
    covered, groups = set[int](), set[int]()
    # A clue with one match has the same shape, but the rules' rows come after the clues'.
    for number in reversed(range(model.rows)):
        if model.high[number] == 1 and covered.isdisjoint((row := model.row(number)).cells):
            touched = {bisect_right(model.group_start, cell) - 1 for cell in row.cells}
            if len(touched) == len(row.cells) and max(row.coefficients or [1]) == 1:
                rows.append(number)
                covered.update(row.cells)
                groups |= touched
    whole_groups = len(covered) == sum(len(model.group(group)) for group in groups)
    single = all(component.multiplicity[cell] == 1 for cell in covered)
    enough = len(rows) > FEW_SYMBOLS and len(rows) >= _positions(model, groups)
    return rows[::-1] if whole_groups and single and enough else []


def _positions(model: Model, groups: set[int]) -> int:
    return sum(model.copies[group] for group in groups)


class Rooks:
    """Stands in for the Tables of a Component's `layers`. Each symbol is known by its row."""

    def __init__(
        self, model: Model, layers: list[Layer], symbols: list[int], budget: Budget, goal: Goal
    ) -> None:
        self._model = model
        self._budget = budget
        self._goal = goal
        self._symbols = set(symbols)
        self._layers = layers[: model.groups]
        # For each group on the board, the move that each symbol has there.
        self._board = {
            group: {
                symbol: move
                for move, column in enumerate(layer.columns)
                for symbol in self._symbols.intersection(column)
            }
            for group, layer in enumerate(self._layers)
            if not self._symbols.isdisjoint(layer.reach)
        }
        self._length = _positions(model, set(self._board))
        self._spare = len(symbols) - self._length
        # The board says nothing of a symbol that must be used, unless all of them must.
        self._other_rows = {
            row
            for row in range(model.rows)
            if row not in self._symbols or (self._spare and model.low[row])
        }
        free = (layer for group, layer in enumerate(self._layers) if group not in self._board)
        most = perm(len(symbols), self._length)
        self._bits = (most * prod(sum(f.multiplicity) ** f.copies for f in free)).bit_length()
        self._tables, self._cells, self._claimed = self._tables_without(None)
        self.boxes = self._tables.boxes

    def grow(self, work: float) -> bool:
        return self._tables.grow(work)

    def forecast(self) -> tuple[float, float]:
        least, likely = self._tables.forecast()
        runs = 2 + len(self._claimed) if self._goal == "marginals" else 1
        return runs * least, runs * likely

    def counts(self) -> Counts:
        modulus, model = 1 << self._bits, self._model
        counts = self._tables.counts()
        del self._tables
        total = counts.total % modulus
        if self._goal != "marginals" or not total:
            return Counts(total, spread={n: ways % modulus for n, ways in counts.spread.items()})
        marginals = [0] * (model.cells + 1)
        for cell, ways in zip(self._cells, counts.marginals, strict=True):
            marginals[max(cell, -1)] += ways
        # An open position takes a symbol only if no rook has it: one more count for each symbol.
        left_open: dict[int | None, dict[int, int]] = {}
        for symbol in self._symbols:
            alike = symbol if symbol in self._claimed else None
            if alike not in left_open:
                tables, cells, _ = self._tables_without(symbol)
                left_open[alike] = dict(zip(cells, tables.counts().marginals, strict=False))
            for group, moves in self._board.items():
                if symbol in moves:
                    cell = model.group_start[group] + moves[symbol]
                    marginals[cell] += left_open[alike].get(_open_move(group), 0)
        return Counts(total, [ways % modulus for ways in marginals[:-1]])

    def _tables_without(self, reserved: int | None) -> tuple[Tables, list[int], set[int]]:
        """Tables in which one open position has the reserved symbol.

        Also the cell of each move (negative if it has none), and the symbols that rooks claim.
        After the Model's rows come one for each symbol's claim, and one that counts the rooks.
        """
        model, rooks = self._model, 2 * self._model.rows
        layers, cells, claimed = [], list[int](), set[int]()
        for group, layer in enumerate(self._layers):
            self._budget.check()
            first = model.group_start[group]
            if group not in self._board:
                layers.append(layer._replace(first=len(cells)))
                cells += model.group(group)
                continue
            moves: list[tuple[int, Column, int, int]] = [(_open_move(group), {}, 1, 0)]
            for symbol in self._symbols - {reserved}:
                claim = {model.rows + symbol: 1, rooks: 1}
                move = self._board[group].get(symbol)
                if move is None:
                    moves.append((-1, claim, -1, 0))
                elif (named := self._named(layer.columns[move])) or layer.marks[move]:
                    moves.append((first + move, claim, -1, 0))
                    moves.append((first + move, named | claim, 1, layer.marks[move]))
                else:
                    continue
                claimed.add(symbol)
            numbers, *values = zip(*moves, strict=True)
            layers.append(new_layer(len(cells), layer.copies, *values))
            cells += numbers
        targets = {row: model.high[row] for row in sorted(self._other_rows)}
        layers += slack_layers((row, high - model.low[row]) for row, high in targets.items())
        layers += slack_layers((model.rows + symbol, 1) for symbol in claimed)
        targets |= {model.rows + symbol: 1 for symbol in sorted(claimed)} | {rooks: self._length}
        fixed = int(reserved is not None)
        ways = [0] * fixed + [perm(self._spare + s, s) for s in range(self._length + 1 - fixed)]
        opening = Opening(rooks, ways, self._bits)
        return Tables(layers, targets, self._budget, self._goal, opening), cells, claimed

    def _named(self, column: Column) -> Column:
        return {row: value for row, value in column.items() if row in self._other_rows}


def _open_move(group: int) -> int:
    """A number for the move that leaves a position of this group open, which is no cell's."""
    return -2 - group
