"""What every exporter starts from, and what it gives back."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ...model.lowering import Lowering
from ...model.model import Model
from ...puzzle import Puzzle
from ...puzzle.alphabet import describe_alphabet
from ...puzzle.wording import harmless
from ...runtime.budget import Budget


class Export(NamedTuple):
    chunks: list[bytes]
    variables: int
    constraints: int


class Source(NamedTuple):
    """The puzzle's unreduced Model, with a last row for each blocked secret.

    In a text format, variable c + 1 is cell c. Users' text is made harmless here, so that it
    cannot end a comment.
    """

    lowering: Lowering
    model: Model
    blocked: int
    budget: Budget

    @property
    def puzzle(self) -> Puzzle:
        return self.lowering.puzzle

    def legend(self, mark: str) -> list[bytes]:
        """Comment lines that describe the puzzle, and map the variables to cells."""
        puzzle = self.puzzle
        lines = [
            f"Number Mind: {len(puzzle.clues)} clues, length {puzzle.length}, "
            f"alphabet {describe_alphabet(puzzle.alphabet)}, {self.blocked} secrets blocked.",
            f"Variables 1 to {self.model.secret_cells} are the cells; "
            "the true ones spell the secret.",
        ]
        chunks = ["".join([f"{mark} {line}\n" for line in lines]).encode()]
        for number, cells in enumerate(self.named_cells(), 1):
            lines = [f"{mark} cell {n + 1} position {number} symbol {s}\n" for n, s in cells]
            if puzzle.positions:
                lines.insert(0, f"{mark} position {number} is {puzzle.position_name(number - 1)}\n")
            chunks.append("".join(lines).encode())
        return chunks

    def named_cells(self) -> Iterator[Iterator[tuple[int, str]]]:
        """For each position, its cells with their symbols."""
        names = list(map(harmless, self.puzzle.alphabet))
        for position in range(self.puzzle.length):
            self.budget.check()
            symbols = map(names.__getitem__, self.puzzle.allowed(position))
            yield enumerate(symbols, self.model.group_start[position])

    def group_names(self) -> Iterator[tuple[str, str]]:
        """For each group, an identifier that any format takes, and a description."""
        for position in range(self.puzzle.length):
            yield f"position_{position + 1}", self.puzzle.position_name(position)
        for number, symbol in enumerate(self.puzzle.alphabet[: self.model.auxiliary], 1):
            yield f"count_{number}", f"the count of {harmless(symbol)}"

    def row_names(self) -> Iterator[tuple[str, str]]:
        """For each row, an identifier that any format takes, and a description."""
        puzzle, clues = self.puzzle, len(self.puzzle.clues)
        for number in range(1, clues + 1):
            yield f"clue_{number}", puzzle.label(number)
        for number in range(1, len(puzzle.low) - clues + 1):
            yield f"present_{number}", f"{puzzle.label(number)}: symbols present anywhere"
        seen = Counter[str]()
        for kind, note, _ in self.lowering.rule_rows():
            seen[kind] += 1
            yield f"{kind}_{seen[kind]}", harmless(note, 120)
        for number in range(1, self.blocked + 1):
            yield f"blocked_{number}", f"blocked secret {number}"
