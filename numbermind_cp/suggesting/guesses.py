"""Every guess that is worth trying, in a game whose positions stand apart."""

from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement, product
from math import comb

from ..model.reduction import Reduction
from ..puzzle import Code
from ..strategies.game import Game

# More guesses than this are never tried, so there is no need to say how many.
COUNTLESS = 10**9
MISS = -1


class Guesses:
    """One guess from each set that presolve's merging makes alike; `size` of them in all.

    Symbols that no secret has at a position are alike there, which knowing the `secrets` sharpens.
    """

    def __init__(self, game: Game, reduction: Reduction, secrets: Sequence[Code] = ()) -> None:
        puzzle, start = game.puzzle, game.lowering.grid.start
        useful = game.useful_symbols(secrets) if secrets else None
        held = game.held(secrets) if secrets else None
        settled, weights = set(reduction.settled), puzzle.scoring.weights
        # For positions that are interchangeable: each one's symbol for each reduced cell.
        alike: dict[object, dict[int, dict[int, int]]] = {}
        for position in range(puzzle.length):
            kinds: dict[int, int] = {}
            for cell, symbol in enumerate(puzzle.allowed(position), start[position]):
                if cell in settled:
                    kinds = {MISS: symbol}
                    break
                if not useful or symbol in useful[position]:
                    missing = held and chr(symbol) not in held[position]
                    kinds.setdefault(MISS if missing else reduction.cell_map[cell], symbol)
            key = frozenset(kinds), weights and weights[position]
            alike.setdefault(key, {})[position] = kinds
        self._places = [position for members in alike.values() for position in members]
        self._alike = [list(members.values()) for members in alike.values()]
        self.size = 1
        for members in self._alike:
            fillings = comb(len(members) + len(members[0]) - 1, len(members))
            self.size = min(COUNTLESS, self.size * fillings)

    def __iter__(self) -> Iterator[Code]:
        order = sorted(range(len(self._places)), key=self._places.__getitem__)
        pieces = map("".join, product(*map(_fillings, self._alike)))
        return ("".join([piece[at] for at in order]) for piece in pieces)


def _fillings(members: list[dict[int, int]]) -> list[str]:
    """The ways to guess at interchangeable positions, up to their order."""
    return [
        "".join([chr(symbols[kind]) for symbols, kind in zip(members, kinds, strict=True)])
        for kinds in combinations_with_replacement(members[0], len(members))
    ]
