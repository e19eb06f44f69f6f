"""Write the steps that refute a Model: a plain search, with every deduction spelled out."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Generator, Iterator, Sequence
from itertools import batched, chain, compress, islice
from math import exp, gcd
from typing import NamedTuple

from ..model.domains import Domains
from ..model.model import Model
from ..runtime.budget import Budget
from ..runtime.errors import InternalError
from ..search.fits import bound_kind
from . import remainders
from .proof_state import ProofState

ROOT_EFFORT = 15
NODE_EFFORT = 4
# `Bound.advise` gives weights in these units.
SCALE = 4096
# Coarser weights make a shorter file, but their errors add up over a large Model.
COARSE_UP_TO_ENTRIES = 3000
COARSE_DIVISOR = 64
# A step costs the checker as much as a branch does, so it has to ban this share of open cells.
WORTHWHILE = 0.4
# To keep parity linear, rows go in batches, each with the first few rows to compare against.
PARITY_BATCH = 500
PARITY_ANCHORS = 100
# A linear program is tried before branching on this many interchangeable cells, if it is small.
LONG_CLASS = 4
MAX_PROGRAM_ENTRIES = 50_000


class _Owed(NamedTuple):
    """The second side of a branch: these cells are false. It is `share` of the whole tree."""

    mark: int
    cells: list[int]
    weights: Sequence[int] | None
    share: float


class Prover:
    """The Model is unreduced, has no word list, and is known to have no solution."""

    def __init__(self, model: Model, budget: Budget) -> None:
        self._model = model
        self._budget = budget
        self._symbols = model.cells // model.groups
        self._ledger = ProofState(model, budget.check)
        self._bound = bound_kind(model)(Domains(model, budget.check), 1)
        self._divisor = COARSE_DIVISOR if len(model.row_cells) <= COARSE_UP_TO_ENTRIES else 1
        self._weights: Sequence[int] | None = None
        self._columns = self._ledger.columns()
        self._twins: dict[bytes, list[int]] = defaultdict(list)

    def steps(self) -> Iterator[str]:
        ledger = self._ledger
        yield from self._drop_spares()
        for cell in compress(range(self._model.cells), ledger.live):
            self._twins[self._columns[cell]].append(cell)
        owed: list[_Owed] = []
        share, done = 1.0, 0.0
        while True:
            cells = yield from self._settle(at_root=share == 1)
            if cells:
                count = self._likely_count(cells)
                share /= 2
                owed.append(_Owed(ledger.mark, cells[count - 1 :], self._weights, share))
                yield f"branch {count} " + " ".join([str(cell + 1) for cell in cells])
                for cell in cells[:count]:
                    ledger.take(cell)
                continue
            if not owed:
                return
            done += share
            self._budget.report("certificate", done)
            mark, cells, self._weights, share = owed.pop()
            ledger.undo(mark)
            for cell in cells:
                ledger.ban(cell)

    def _drop_spares(self) -> Iterator[str]:
        for position in range(self._model.groups):
            self._budget.check()
            for cell in [c for c in self._model.group(position) if not self._columns[c]][1:]:
                self._ledger.ban(cell)
        if self._ledger.mark:
            yield "spare"

    def _settle(self, at_root: bool) -> Generator[str, None, list[int]]:
        """Deduce what is worth it. Returns the cells to branch on: none if the node is closed."""
        ledger = self._ledger
        while True:
            self._budget.check()
            if not ledger.weigh_tight_rows():
                if not ledger.open_cells:
                    raise InternalError("the prover found a secret that the solver had ruled out")
                effort = ROOT_EFFORT if at_root else NODE_EFFORT
                self._weights, cell = self._bound.advise(ledger.live, self._weights, effort)
                ledger.weigh(self._weights, self._divisor)
                mark, banned = ledger.mark, ledger.apply()
                if 0 <= banned < (1 if at_root else WORTHWHILE * ledger.open_cells):
                    ledger.undo(mark)
                    break
            else:
                banned = ledger.apply()
            yield "bound" + ledger.terms()
            if banned < 0:
                return []
        cells = self._interchangeable(cell)
        if (at_root or len(cells) > 1) and (step := self._refute_by_arithmetic()):
            yield step
            return []
        if len(cells) >= LONG_CLASS and (step := self._refute_by_relaxation()):
            yield step
            return []
        return cells

    def _live_at(self, position: int) -> list[int]:
        live = self._ledger.live
        return [cell for cell in self._model.group(position) if live[cell]]

    def _class_of(self, position: int) -> tuple[bytes, ...]:
        """The rows of each live cell. Positions that agree on this are interchangeable."""
        return tuple(sorted([self._columns[cell] for cell in self._live_at(position)]))

    def _interchangeable(self, cell: int) -> list[int]:
        """The live cells that play the same part as this one, itself included."""
        twins = [twin for twin in self._twins[self._columns[cell]] if self._ledger.live[twin]]
        if len(twins) == 1:
            return twins
        own = self._class_of(cell // self._symbols)
        return [twin for twin in twins if self._class_of(twin // self._symbols) == own]

    def _likely_count(self, cells: list[int]) -> int:
        """About how many of these interchangeable cells the weights expect to be true."""
        if len(cells) == 1:
            return 1

        def mass(cell: int) -> float:
            return exp(-self._ledger.shortfall_of(cell) * self._divisor / SCALE)

        chance = mass(cells[0]) / sum(map(mass, self._live_at(cells[0] // self._symbols)))
        return min(len(cells), 1 + int(chance * len(cells)))

    def _refute_by_relaxation(self) -> str | None:
        classes = Counter(map(self._class_of, range(self._model.groups)))
        if sum(map(len, chain(*classes))) > MAX_PROGRAM_ENTRIES * array("i").itemsize:
            return None
        from .relaxation import refuting_weights

        ledger = self._ledger
        if weights := refuting_weights(self._model, classes):
            mark = ledger.mark
            ledger.weigh(weights, gcd(*weights))
            if ledger.apply() < 0:
                return "bound" + ledger.terms()
            ledger.undo(mark)
        return None

    def _refute_by_arithmetic(self) -> str | None:
        """A step for what the fitted weights miss: two rows that clash, or a wrong remainder."""
        model = self._model
        choices = [self._live_at(position) for position in range(model.groups)]
        first = {live[0] for live in choices}
        undecided = {cell for live in choices if len(live) > 1 for cell in live}
        gaps: dict[int, int] = {}
        row_with: dict[bytes, int] = {}
        for row in range(model.rows):
            self._budget.check()
            cells, low, high, _ = model.row(row)
            if low == high and (key := array("i", filter(undecided.__contains__, cells))):
                gap = low - len(first.intersection(cells))
                same = row_with.setdefault(key.tobytes(), row)
                if gaps.setdefault(same, gap) != gap:
                    more, fewer = (row, same) if gap > gaps[same] else (same, row)
                    return f"bound {more + 1}:1 {fewer + 1}:-1"
        for batch in batched(gaps, PARITY_BATCH):
            rows = sorted({*islice(gaps, PARITY_ANCHORS), *batch})
            moves = self._moves(choices, rows)
            if found := remainders.refute(moves, [gaps[row] for row in rows], self._budget.check):
                modulus, weights = found
                terms = [f" {row + 1}:{y}" for row, y in zip(rows, weights, strict=True) if y]
                return f"modulo {modulus}" + "".join(terms)
        return None

    def _moves(self, choices: list[list[int]], rows: list[int]) -> set[tuple[int, int]]:
        """Each position's first live cell with each other one, as bit masks over these rows."""
        masks: dict[int, int] = defaultdict(int)
        for index, row in enumerate(rows):
            self._budget.check()
            bit = 1 << index
            for cell in self._model.row(row).cells:
                masks[cell] |= bit
        return {(masks[live[0]], masks[cell]) for live in choices for cell in live[1:]}
