"""Say in a few words what a puzzle states."""

from collections.abc import Iterator

from .alphabet import describe_alphabet
from .puzzle import Puzzle
from .wording import harmless, plural, write_number


def puzzle_facts(puzzle: Puzzle) -> Iterator[str]:
    """Its size, and each rule that is not the default."""
    yield plural(len(puzzle.clues), "clue")
    yield f"length {puzzle.length:,}"
    if isinstance(puzzle.alphabet, str):
        yield f"alphabet {describe_alphabet(puzzle.alphabet)}"
    else:
        yield f"{plural(len(puzzle.alphabet), 'symbol')} ({describe_alphabet(puzzle.alphabet)})"
    if puzzle.options:
        yield f"options at {plural(len(puzzle.options), 'position')}"
    if puzzle.distinct:
        free = " and ".join(map(puzzle.position_name, puzzle.distinct_except))
        yield "no symbol repeats" + f" except at {harmless(free)}" * bool(free)
    for symbol, low, high in puzzle.uses[:3]:
        times = plural(low, "time") if low == high else f"{low}-{high} times"
        yield f"{harmless(symbol or 'each symbol')} used {times}"
    if len(puzzle.uses) > 3:
        yield f"{len(puzzle.uses) - 3} more uses"
    if puzzle.pairing:
        yield "in mutual pairs"
    if puzzle.constraints:
        yield plural(len(puzzle.constraints), "constraint")
    if puzzle.candidates is not None:
        yield plural(len(puzzle.candidates), "candidate")
    if puzzle.feedback != "exact":
        yield f"{puzzle.feedback} feedback"
    if puzzle.points:
        yield f"scores out of {write_number(puzzle.scoring.total)}"
    if puzzle.penalty:
        yield f"penalty {write_number(puzzle.penalty)}"
