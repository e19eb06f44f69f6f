"""Find the secret that fits a puzzle and differs least from a given one."""

from collections.abc import Iterator
from operator import ne

from ..backends import first_solutions
from ..model.lowering import Lowering
from ..model.model import Row, blocking_row
from ..puzzle import Code, Puzzle, Secret
from ..puzzle.symbols import UNSEEN
from ..runtime.budget import Budget
from ..runtime.errors import InternalError
from ..runtime.settings import Settings

# These distances go first: staying so close to the given secret makes even a hard puzzle easy.
CLOSE = (2, 8)


def nearer_secrets(puzzle: Puzzle, given: Secret, budget: Budget) -> Iterator[Secret]:
    """Secrets that fit, each nearer than the last. At the end it is proved that none is nearer.

    `given` must not fit. Under an assumed alphabet, a position may keep a given symbol that no
    guess has there, and takes no other unseen one.
    """
    budget.report("nearest secret")
    wide = puzzle.widened()
    lowering = Lowering(wide)
    grid, agreeing, banned = lowering.grid, [], []
    for position, symbol in enumerate(map(ord, puzzle.encode(given))):
        either = grid.cell(position, symbol), grid.cell(position, puzzle.known_symbols)
        cells = [cell for cell in either if cell is not None]
        agreeing += cells[:1]
        banned += cells[1:]
    model = lowering.model(budget).with_rows([Row(banned, 0, 0)])

    def spelled(code: Code) -> Secret:
        if not wide.fits(code):
            raise InternalError(f"the search gave {wide.spell(code)!r}, which does not fit")
        pairs = zip(wide.spell(code), given, strict=True)
        symbols = tuple(own if symbol == UNSEEN else symbol for symbol, own in pairs)
        return "".join(symbols) if isinstance(given, str) else symbols

    # No secret differs at fewer positions than `least`, and one was found at `most`.
    least, most = 1, puzzle.length + 1
    while least < most:
        distance = (least + most - 1) // 2
        if most > puzzle.length:
            distance = min(each for each in (*CLOSE, puzzle.length) if each >= least)
        close = model.with_rows([Row(agreeing, puzzle.length - distance, puzzle.length)])
        codes = list(map(grid.code, first_solutions(close, 2, Settings(), budget)))
        for code in codes:
            secret = spelled(code)
            if not puzzle.fits(puzzle.encode(secret)):
                # A rule tells the unseen symbols apart, which the Model does not.
                model = model.with_rows([blocking_row(grid.cells_of(code))])
            elif (apart := sum(map(ne, secret, given))) < most:
                most = apart
                yield secret
        if len(codes) < 2:
            least = distance + 1
