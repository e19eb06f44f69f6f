"""Find guesses that break the rules. They are allowed, but are usually a slip of the pen."""

from collections import Counter
from collections.abc import Iterator

from .puzzle import Puzzle
from .wording import harmless, plural


def odd_guesses(puzzle: Puzzle) -> Iterator[str]:
    """A sentence for each guess that no filling of its blanks could turn into a secret."""
    if not (puzzle.distinct or puzzle.uses or puzzle.pairing or puzzle.options or puzzle.surplus):
        return
    for clue in range(len(puzzle.clues)):
        if oddity := next(_oddities(puzzle, puzzle.pairs(clue)), None):
            yield f"{puzzle.label(clue + 1)} {oddity}"


def _oddities(puzzle: Puzzle, pairs: list[tuple[int, int]]) -> Iterator[str]:
    named = [(position, puzzle.alphabet[symbol]) for position, symbol in pairs]
    for position, name in named:
        if name not in puzzle.options.get(position, (name,)):
            yield f"has {harmless(name)} at {puzzle.position_name(position)}, which is no option"
    for position, times in Counter(position for position, _ in named).items():
        if times > 1:
            yield f"names {puzzle.position_name(position)} {plural(times, 'time')}"
    repeats = Counter(
        name for at, name in named if puzzle.distinct and at not in puzzle.distinct_except
    )
    if puzzle.pairing and puzzle.positions:
        couples = {tuple(sorted((puzzle.positions[at], name))) for at, name in named}
        repeats = Counter(name for couple in couples for name in couple)
    for name, times in Counter(name for _, name in named).items():
        if any(use.symbol in (None, name) and times > use.high for use in puzzle.uses):
            yield f"has {harmless(name)} {plural(times, 'time')}"
    for name, times in repeats.items():
        if times > 1:
            yield f"has {harmless(name)} {plural(times, 'time')}"
