"""Every guess that is worth trying. A guess is coded as a Model's words are."""

from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement, permutations, product
from math import comb, perm

from ..model.reduction import Reduction

# More guesses than this are never tried, so there is no need to say how many.
COUNTLESS = 10**9


class Guesses:
    """One guess from each set that the puzzle's symmetries make alike; `size` of them in all.

    Symbols that no secret has at a position are alike there, which knowing the `secrets` sharpens.
    """

    def __init__(self, reduction: Reduction, distinct: bool, secrets: Sequence[str] = ()) -> None:
        model = reduction.original
        self._length, self._symbols = model.groups, len(model.group(0))
        self._distinct = distinct
        self._settled = {cell // self._symbols: cell % self._symbols for cell in reduction.settled}
        self._members = reduction.members()
        self._choices: list[list[dict[int, int]]] = []
        if distinct:
            without_clues = model.rows == self._symbols
            self.size = 1 if without_clues else min(COUNTLESS, perm(self._symbols, self._length))
            return
        self.size, joined = 1, "".join(secrets)
        for members in self._members:
            choices = [self._kinds(reduction, at, joined[at :: self._length]) for at in members]
            self._choices.append(choices)
            self.size *= comb(len(members) + len(choices[0]) - 1, len(members))
            if self.size >= COUNTLESS:
                return

    def __iter__(self) -> Iterator[str]:
        if self._distinct:
            every = map("".join, permutations(map(chr, range(self._symbols)), self._length))
            return every if self.size > 1 else iter([next(every)])
        places = [*self._settled, *(at for members in self._members for at in members)]
        order = sorted(range(self._length), key=places.__getitem__)
        settled = "".join(map(chr, self._settled.values()))
        pieces = map("".join, product([settled], *map(_fillings, self._choices)))
        return ("".join([piece[at] for at in order]) for piece in pieces)

    def _kinds(self, reduction: Reduction, position: int, seen: str) -> dict[int, int]:
        """A symbol for each reduced cell of a position, and under -1 one that never matches."""
        cells = reduction.cell_map[position * self._symbols : (position + 1) * self._symbols]
        kinds: dict[int, int] = {}
        for symbol, cell in enumerate(cells):
            kinds.setdefault(cell if not seen or chr(symbol) in seen else -1, symbol)
        # Where the symbol is certain, a miss tells nothing either.
        if seen and not seen.strip(seen[0]):
            kinds.pop(-1, None)
        return kinds


def _fillings(choices: list[dict[int, int]]) -> list[str]:
    """The ways to guess at interchangeable positions, up to their order."""
    return [
        "".join([chr(symbols[kind]) for symbols, kind in zip(choices, kinds, strict=True)])
        for kinds in combinations_with_replacement(choices[0], len(choices))
    ]
