"""The product's own file form."""

from ..puzzle import Puzzle
from ..puzzle.alphabet import describe_alphabet
from ..puzzle.wording import harmless


def dumps(puzzle: Puzzle) -> str:
    """The text of a puzzle file. Several, joined by an empty line, load as several puzzles."""
    spec = describe_alphabet(puzzle.alphabet)
    if not all(symbol.isalnum() or symbol in "+-" for symbol in spec):
        spec = f'"{spec}"'
    remark = " (assumed)" if puzzle.alphabet_assumed else ""
    lines = [f"alphabet: {spec}{remark}", f"length: {puzzle.length}"]
    if puzzle.distinct:
        lines.append("distinct: yes")
    if puzzle.candidates is not None:
        lines.append("candidates: " + " ".join(puzzle.candidates))
    for guess, matches, name, _ in puzzle.clues:
        comment = f"  # {harmless(name, len(name))}" if name else ""
        lines.append(f"{guess} {matches}{comment}")
    return "\n".join(lines) + "\n"
