"""Lists of clues, as `check` and `explain` print them. Long ones are left to --json."""

from collections.abc import Iterator, Sequence

from ..puzzle import Puzzle
from ..puzzle.clues import Pairs
from ..puzzle.scores import Percent, write_score
from ..puzzle.values import exact_number
from ..puzzle.wording import harmless
from ..solving.check import Mismatch
from .output import columns, word_text


def clue_lines(puzzle: Puzzle, numbers: Sequence[int], most: int) -> Iterator[str]:
    yield from columns([(puzzle.label(n), _clue_text(puzzle, n - 1)) for n in numbers[:most]])
    yield from (f"  {line}" for line in _the_rest(len(numbers), most))


def mismatch_lines(
    puzzle: Puzzle, mismatches: Sequence[Mismatch], verb: str, most: int
) -> Iterator[str]:
    for mismatch in mismatches[:most]:
        stated, actual = puzzle.clues[mismatch.clue - 1].matches, mismatch.actual
        shown = " ".join(map(str, actual)) if isinstance(actual, tuple) else str(actual)
        if isinstance(stated, Percent):
            share = 100 * exact_number(actual, "a score") / puzzle.scoring.total
            shown += f" ({float(share):.{stated.places}f}%)"
        yield f"{puzzle.label(mismatch.clue)} states {write_score(stated)}, and {verb} {shown}"
    yield from _the_rest(len(mismatches), most)


def _clue_text(puzzle: Puzzle, at: int) -> str:
    guess, score, *_ = puzzle.clues[at]
    if isinstance(guess, Pairs):
        names = puzzle.positions or range(1, puzzle.length + 1)
        text = " ".join(f"{names[position]}={symbol}" for position, symbol in guess)
    else:
        text = word_text(puzzle, guess)
    return f"{harmless(text, 50)} {write_score(score)}"


def _the_rest(total: int, most: int) -> list[str]:
    return [f"and {total - most:,} more, which --json lists"] * (total > most)
