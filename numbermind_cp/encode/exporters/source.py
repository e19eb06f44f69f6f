"""What every exporter starts from, and what it gives back."""

from collections.abc import Iterator
from typing import NamedTuple

from ...model.model import Model
from ...puzzle import Puzzle
from ...puzzle.alphabet import describe_alphabet
from ...runtime.budget import Budget


class Export(NamedTuple):
    chunks: list[bytes]
    variables: int
    constraints: int


class Source(NamedTuple):
    """The puzzle's unreduced Model, with a last row for each blocked secret.

    In a text format, variable c + 1 is cell c. Users' text reaches a file only through
    `Puzzle.label` and the alphabet, and neither holds a line break or a control character.
    """

    puzzle: Puzzle
    model: Model
    blocked: int
    budget: Budget

    def legend(self, mark: str) -> list[bytes]:
        """Comment lines that describe the puzzle, and map the variables to cells."""
        puzzle = self.puzzle
        lines = [
            f"Number Mind: {len(puzzle.clues)} clues, length {puzzle.length}, "
            f"alphabet {describe_alphabet(puzzle.alphabet)}, {self.blocked} secrets blocked.",
            f"Variables 1 to {self.model.cells} are the cells; the true ones spell the secret.",
        ]
        chunks = ["".join([f"{mark} {line}\n" for line in lines]).encode()]
        for position in range(puzzle.length):
            self.budget.check()
            cells = enumerate(puzzle.alphabet, self.model.group_start[position] + 1)
            lines = [f"{mark} cell {n} position {position + 1} symbol {s}\n" for n, s in cells]
            chunks.append("".join(lines).encode())
        return chunks

    def row_names(self) -> Iterator[tuple[str, str]]:
        """For each row, an identifier that any format takes, and a description."""
        puzzle = self.puzzle
        for number in range(1, len(puzzle.clues) + 1):
            yield f"clue_{number}", puzzle.label(number)
        for number, symbol in enumerate(puzzle.alphabet * puzzle.distinct, 1):
            yield f"distinct_{number}", f"symbol {symbol} does not repeat"
        for number in range(1, self.blocked + 1):
            yield f"blocked_{number}", f"blocked secret {number}"
