"""Write the steps that refute the checker's rows: a plain search, each deduction spelled out."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Generator, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, compress, islice, pairwise, repeat
from math import exp, gcd, isfinite
from typing import NamedTuple

from ..model.bound import Bound
from ..model.columns import Columns, transposed
from ..model.domains import Domains
from ..model.lbfgs import RootFit
from ..model.model import Row, bare_model
from ..model.parity import odd_rows
from ..runtime.budget import Budget
from ..runtime.errors import InternalError
from ..search.fits import bound_kind
from . import remainders
from .checker import Rows
from .proof_state import ProofState

# The root's fit goes on in stages, since a dense puzzle is settled long before the last.
ROOT_EFFORTS = (1, 2, 4, 8)
NODE_EFFORTS = (4,)
# Coarser multipliers make a shorter file, but their errors add up over a large Model.
COARSE_UP_TO_ENTRIES = 3000
COARSE_DIVISOR = 64
# The largest multiplier of the first look, where all coefficients are 1.
FIRST_LOOK_STEPS = 4096
# A step costs the checker as much as a branch does, so it has to ban this share of open cells.
WORTHWHILE = 0.4
# Past this many guess symbols, every 64th clue is tried first, then every 16th and every 4th.
SAMPLED_FROM_ENTRIES = 4_000_000
SAMPLE_STRIDES = (64, 16, 4)
PARITY_PIVOTS = 640
# A linear program is tried before branching on this many interchangeable cells, if it is small.
LONG_CLASS = 4
MAX_PROGRAM_ENTRIES = 50_000


def refutation(rows: Rows, budget: Budget) -> Iterator[str]:
    """The rows are known to have no solution.

    A huge puzzle usually has far more clues than it needs, and a bound costs the checker only the
    rows that it names. So samples of the clues deduce what they can first.
    """
    numbers: Sequence[int] = range(len(rows.bounds))
    live: Sequence[int] = ()
    if len(rows.guesses) * rows.puzzle.length > SAMPLED_FROM_ENTRIES:
        for stride in SAMPLE_STRIDES:
            sample = [row for row in numbers if row % stride == 0 or row not in rows.guesses]
            prover = Prover(rows, sample, live, budget)
            if (yield from prover.first_look()):
                return
            live = prover.state.live
            if not prover.state.open_cells:
                groups = rows.groups[: rows.puzzle.length]
                word = [symbol for group in groups for symbol, cell in group.items() if live[cell]]
                numbers = [*islice((r for r in rows.guesses if not rows.scoring(r, [word])), 1)]
                break
    yield from Prover(rows, numbers, live, budget).steps()


class _Owed(NamedTuple):
    """The second side of a branch: these cells are false. It is `share` of the whole tree."""

    mark: int
    cells: list[int]
    multipliers: Sequence[int] | None
    share: float


class Prover:
    """Works on the rows with these `numbers`, from the node where `live` cells are left."""

    def __init__(
        self, rows: Rows, numbers: Sequence[int], live: Sequence[int], budget: Budget
    ) -> None:
        self._numbers = numbers
        self._group_of = rows.group_of
        self._budget = budget
        bare = bare_model(array("i", accumulate(map(len, rows.groups), initial=0)))
        self._model = model = bare.with_rows(
            Row(cells, *rows.bounds[row], coefficients)
            for row, (cells, coefficients) in zip(numbers, map(rows.terms, numbers), strict=True)
        )
        self.state = ProofState(model, budget.check)
        for cell, is_live in enumerate(live):
            if not is_live:
                self.state.ban(cell)
        self._divisor = COARSE_DIVISOR if len(model.row_cells) <= COARSE_UP_TO_ENTRIES else 1
        self._multipliers: Sequence[int] | None = None

    def steps(self) -> Iterator[str]:
        """The rest of the certificate. Branching is sound only with all the rows at hand."""
        state = self.state
        if len(self._model.row_cells) > COARSE_UP_TO_ENTRIES and (yield from self.first_look()):
            return
        yield from self._drop_spares()
        owed: list[_Owed] = []
        share, done = 1.0, 0.0
        while True:
            if cells := (yield from self._settle(at_root=share == 1)):
                count = self._likely_count(cells)
                share /= 2
                owed.append(_Owed(state.mark, cells[count - 1 :], self._multipliers, share))
                yield f"branch {count} " + " ".join([str(cell + 1) for cell in cells])
                for cell in cells[:count]:
                    state.take(cell)
                continue
            if not owed:
                return
            done += share
            self._budget.report("certificate", done)
            mark, cells, self._multipliers, share = owed.pop()
            state.undo(mark)
            for cell in cells:
                state.ban(cell)

    def first_look(self) -> Generator[str, None, bool]:
        """One quick fit, which settles a puzzle with plenty of clues. True closes the root."""
        state = self.state
        if (yield from self._propagate()):
            return True
        fit = RootFit(self._model, self._budget.check)
        fit.run()
        fitted = fit.multipliers()
        if not all(map(isfinite, fitted)) or not (largest := max(map(abs, fitted), default=0)):
            return False
        # Large coefficients need finer multipliers, as far as all sums stay within 63 bits.
        coefficients = self._model.coefficients or [1]
        scale = min(FIRST_LOOK_STEPS * max(coefficients), 2**60 // sum(coefficients)) / largest
        state.use([round(scale * multiplier) for multiplier in fitted], 1)
        mark, banned = state.mark, state.apply()
        if 0 <= banned <= WORTHWHILE * state.open_cells:
            state.undo(mark)
            return False
        yield state.step(self._numbers)
        return banned < 0 or (yield from self._propagate())

    def _propagate(self) -> Generator[str, None, bool]:
        """What single rows rule out. True closes the node."""
        state = self.state
        while state.use_tight_rows():
            self._budget.check()
            banned = state.apply()
            yield state.step(self._numbers)
            if banned < 0:
                return True
        return False

    def _deduce(
        self, efforts: Sequence[int], worthwhile: float
    ) -> Generator[str, None, int | None]:
        """Bounds, while each bans more than that share of the open cells.

        Returns None if they close the node, and otherwise a cell to branch on.
        """
        state = self.state
        while not (yield from self._propagate()):
            self._budget.check()
            if not state.open_cells:
                raise InternalError("the prover found a secret that the solver had ruled out")
            mark = state.mark
            for effort in efforts:
                state.undo(mark)
                fit, cell = self._bound.advise(state.live, self._multipliers, effort)
                state.use(fit, self._divisor)
                self._multipliers, banned = fit, state.apply()
                if not 0 <= banned <= WORTHWHILE * state.open_cells:
                    break
            if 0 <= banned <= worthwhile * state.open_cells:
                state.undo(mark)
                return cell
            yield state.step(self._numbers)
            if banned < 0:
                break
        return None

    def _settle(self, at_root: bool) -> Generator[str, None, list[int]]:
        """Deduce what is worth it. Returns the cells to branch on: none if the node is closed."""
        efforts, worthwhile = (ROOT_EFFORTS, 0) if at_root else (NODE_EFFORTS, WORTHWHILE)
        if (cell := (yield from self._deduce(efforts, worthwhile))) is None:
            return []
        cells = self._interchangeable(cell)
        step = None
        if at_root or len(cells) > 1:
            step = self._refute_by_arithmetic()
        if not step and len(cells) >= LONG_CLASS:
            step = self._refute_by_relaxation()
        if not step:
            return cells
        yield step
        return []

    @cached_property
    def _domains(self) -> Domains:
        return Domains(self._model, self._budget.check)

    @cached_property
    def _bound(self) -> Bound:
        return bound_kind(self._model)(self._domains, 1)

    @cached_property
    def _columns(self) -> Columns:
        return transposed(self._model, self._budget.check)

    @cached_property
    def _roles(self) -> list[bytes]:
        """Equal for the cells that lie in the same rows, with the same coefficients."""
        start, rows, coefficients = self._columns
        return [
            rows[first:end].tobytes() + (coefficients or array("i"))[first:end].tobytes()
            for first, end in pairwise(start)
        ]

    @cached_property
    def _twins(self) -> dict[bytes, list[int]]:
        twins = defaultdict(list)
        for cell, role in enumerate(self._roles):
            twins[role].append(cell)
        return twins

    def _column(self, cell: int) -> dict[int, int]:
        """The cell's coefficient in each of its rows."""
        start, rows, coefficients = self._columns
        entries = slice(start[cell], start[cell + 1])
        values = coefficients[entries] if coefficients else repeat(1)
        return dict(zip(rows[entries], values, strict=False))

    def _live_in(self, group: int) -> list[int]:
        live = self.state.live
        return [cell for cell in self._model.group(group) if live[cell]]

    def _drop_spares(self) -> Iterator[str]:
        before = self.state.mark
        for group in range(self._model.groups):
            self._budget.check()
            if len(live := self._live_in(group)) > 1:
                start = self._columns.start
                for cell in [cell for cell in live if start[cell] == start[cell + 1]][1:]:
                    self.state.ban(cell)
        if self.state.mark > before:
            yield "spare"

    def _class_of(self, group: int) -> tuple[bytes, ...]:
        """The roles of its live cells. Groups that agree on this are interchangeable."""
        roles = self._roles
        return tuple(sorted([roles[cell] for cell in self._live_in(group)]))

    def _interchangeable(self, cell: int) -> list[int]:
        """A live cell that plays the same part as this one from each group like its own."""
        live, group_of = self.state.live, self._group_of
        twins = {group_of[twin]: twin for twin in self._twins[self._roles[cell]] if live[twin]}
        if len(twins) == 1:
            return [cell]
        own = self._class_of(group_of[cell])
        return [twin for group, twin in twins.items() if self._class_of(group) == own]

    def _likely_count(self, cells: list[int]) -> int:
        """About how many of these interchangeable cells the fit expects to be true."""
        if len(cells) == 1:
            return 1

        def mass(cell: int) -> float:
            return exp(-self.state.shortfall_of(cell) * self._divisor / self._bound.scale)

        chance = mass(cells[0]) / sum(map(mass, self._live_in(self._group_of[cells[0]])))
        return min(len(cells), 1 + int(chance * len(cells)))

    def _refute_by_relaxation(self) -> str | None:
        kinds = list(map(self._class_of, range(self._model.groups)))
        examples = {kind: self._live_in(group) for group, kind in enumerate(kinds)}
        start = self._columns.start
        entries = sum(start[cell + 1] - start[cell] for live in examples.values() for cell in live)
        if entries > MAX_PROGRAM_ENTRIES:
            return None
        from .relaxation import refuting_multipliers

        classes = [(n, list(map(self._column, examples[k]))) for k, n in Counter(kinds).items()]
        state = self.state
        if multipliers := refuting_multipliers(self._model, classes):
            mark = state.mark
            state.use(multipliers, gcd(*multipliers))
            if state.apply() < 0:
                return state.step(self._numbers)
            state.undo(mark)
        return None

    def _refute_by_arithmetic(self) -> str | None:
        """A step for what the fit misses: two rows that clash, or a wrong remainder."""
        model = self._model
        choices = [self._live_in(group) for group in range(model.groups)]
        first = {live[0] for live in choices}
        undecided = {cell for live in choices if len(live) > 1 for cell in live}
        # By how much each equality exceeds what the first live cells give.
        gaps: dict[int, int] = {}
        row_with: dict[bytes, int] = {}
        for row in range(model.rows):
            self._budget.check()
            cells, low, high, coefficients = model.row(row)
            if low == high and (key := array("i", filter(undecided.__contains__, cells))):
                key.extend(compress(coefficients or (), map(undecided.__contains__, cells)))
                gap = low - sum(compress(coefficients or repeat(1), map(first.__contains__, cells)))
                same = row_with.setdefault(key.tobytes(), row)
                if gaps.setdefault(same, gap) != gap:
                    more, fewer = (row, same) if gap > gaps[same] else (same, row)
                    return f"bound {more + 1}:1 {fewer + 1}:-1"
        if len(gaps) > remainders.FEW_ROWS:
            self._domains.restrict(self.state.live)
            modulus, multipliers = 2, dict.fromkeys(odd_rows(self._domains, PARITY_PIVOTS), 1)
        else:
            columns = {tuple(map(self._roles.__getitem__, live)): live for live in choices}
            groups = [list(map(self._column, live)) for live in columns.values()]
            modulus, multipliers = remainders.refute(groups, gaps, self._budget.check)
        terms = [f" {row + 1}:{times}" for row, times in multipliers.items() if times]
        return f"modulo {modulus}" + "".join(terms) if terms else None
