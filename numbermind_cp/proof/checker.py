"""Check a certificate that a Number Mind puzzle has one secret, or none.

This file stands alone: it uses the standard library and integer arithmetic only.
docs/certificates.md specifies the format, and says why each step is sound.

    python checker.py PUZZLE.json PROOF

A certificate shows that some rows, each `low <= number of true cells <= high`, have no
solution. It walks a tree depth first. At each node every position has some live cells, and if
the rows have any solution, then one of the nodes not yet closed has one among its live cells.
"""

import hashlib
import json
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import batched
from operator import eq
from typing import BinaryIO, NamedTuple

FIRST_LINE = "numbermind certificate 1"
MAX_LINE_BYTES = 4_000_000
NUMBERS = re.compile(r"(?: [0-9]{1,18})++")
WEIGHTS = re.compile(r"(?: [0-9]{1,18}:-?[0-9]{1,18})*+")


class Refused(Exception):
    """The certificate does not prove its claim about this puzzle."""


class Statement(NamedTuple):
    """A puzzle as plain data. A guess's character that is not in the alphabet is a blank."""

    alphabet: str
    length: int
    clues: Sequence[tuple[str, int]]
    distinct: bool = False
    candidates: Sequence[str] | None = None

    def digest(self) -> str:
        """Tells a certificate for another puzzle from a damaged one. No step relies on it."""
        lines = [f"length {self.length}", *(f"{guess} {matches}" for guess, matches in self.clues)]
        lines += ["distinct"] * self.distinct + list(self.candidates or ())
        return hashlib.sha256("\n".join([*lines, ""]).encode()).hexdigest()


def require(condition: object, reason: str) -> None:
    if not condition:
        raise Refused(reason)


class Checker:
    """Give `read` each line, then call `finish`. `poll` may stop a long step by raising."""

    def __init__(self, puzzle: Statement, poll: Callable[[], None] = lambda: None) -> None:
        self.puzzle = puzzle
        self.poll = poll
        self.lines = 0
        self.secret: str | None = None
        self.tree: Tree | None = None
        self.ended = False

    def read(self, raw: bytes) -> None:
        self.poll()
        self.lines += 1
        try:
            require(len(raw) <= MAX_LINE_BYTES, "the line is too long")
            line = raw.decode(errors="replace").rstrip("\r\n")
            if self.tree is None:
                self.read_header(line)
            else:
                self.read_step(self.tree, line)
        except Refused as refusal:
            raise Refused(f"line {self.lines}: {refusal}") from None

    def finish(self) -> str | None:
        """The only secret, or None if there is none. Only now is the claim proved."""
        require(self.ended, "the certificate is cut short: it has no end line")
        return self.secret

    def read_header(self, line: str) -> None:
        puzzle = self.puzzle
        word, _, value = line.partition(" ")
        if self.lines == 1:
            require(line.startswith(FIRST_LINE[:-1]), "this is not a certificate")
            require(line == FIRST_LINE, f"version {line[len(FIRST_LINE) - 1 :][:20]!r} is unknown")
        elif self.lines == 2:
            require(word == "alphabet", "the alphabet is missing")
            reason = f"it covers the alphabet {value[:300]!r}, not {puzzle.alphabet!r}"
            require(sorted(value) == sorted(puzzle.alphabet), reason)
            self.puzzle = puzzle._replace(alphabet=value)
        elif self.lines == 3:
            require(line == f"puzzle {puzzle.digest()}", "it is for other clues or other rules")
        else:
            require(line == "none" or word == "unique", "the claim is missing")
            if word == "unique":
                listed = puzzle.candidates is None or value in puzzle.candidates
                require(listed and self.fitting([value]), "the secret does not fit the puzzle")
                self.secret = value
            self.tree = Tree(puzzle, self.secret, self.poll)

    def read_step(self, tree: "Tree", line: str) -> None:
        word = line.partition(" ")[0]
        rest = line[len(word) :]
        if self.ended:
            require(not line, "there is more after the end")
        elif line == "end":
            require(tree.closed, "a branch is not refuted")
            self.ended = True
        elif tree.closed:
            raise Refused("every branch is refuted, so the end line is due")
        elif word == "bound" and WEIGHTS.fullmatch(rest):
            tree.bound(tree.weights(rest))
        elif word == "branch" and NUMBERS.fullmatch(rest):
            count, *cells = map(int, rest.split())
            tree.branch(count, [cell - 1 for cell in cells])
        elif modulo := re.fullmatch(f"modulo ([1-9][0-9]{{0,17}})({WEIGHTS.pattern})", line):
            tree.modulo(int(modulo[1]), tree.weights(modulo[2]))
        elif line == "spare":
            tree.spare()
        elif line == "candidates" and self.lines == 5:
            self.try_candidates()
            tree.close()
        else:
            raise Refused("this is not a step")

    def try_candidates(self) -> None:
        require(self.puzzle.candidates is not None, "the puzzle has no candidates")
        for words in batched(self.puzzle.candidates or (), 500):
            require(set(self.fitting(words)) <= {self.secret}, "another candidate fits")

    def fitting(self, words: Sequence[str]) -> list[str]:
        """The words that meet every clue and rule, the list of candidates aside."""
        puzzle = self.puzzle
        for guess, matches in puzzle.clues:
            self.poll()
            words = [word for word in words if sum(map(eq, guess, word)) == matches]
            if not words:
                break
        return [
            word
            for word in words
            if len(word) == puzzle.length
            and set(word) <= set(puzzle.alphabet)
            and (not puzzle.distinct or len(set(word)) == len(word))
        ]


class Tree:
    """The rows, the node that the walk is at, and the branches that it still owes.

    Cells and rows count from 0 here, and from 1 in the file. A row has at most one cell at each
    position. No position is ever left without a live cell.
    """

    def __init__(self, puzzle: Statement, secret: str | None, poll: Callable[[], None]) -> None:
        self.poll = poll
        self.symbols = symbols = len(puzzle.alphabet)
        self.cells = symbols * puzzle.length
        self.live = [list(range(at, at + symbols)) for at in range(0, self.cells, symbols)]
        rank = {symbol: index for index, symbol in enumerate(puzzle.alphabet)}

        def cells_of(guess: str) -> list[int]:
            poll()
            return [at[rank[s]] for at, s in zip(self.live, guess, strict=True) if s in rank]

        self.rows = [(cells_of(guess), matches, matches) for guess, matches in puzzle.clues]
        if puzzle.distinct:
            # With no symbol to spare, a secret without repeats uses them all.
            low = 1 if symbols <= puzzle.length else 0
            self.rows += [(cells_of(symbol * puzzle.length), low, 1) for symbol in puzzle.alphabet]
        if secret is not None:
            self.rows.append((cells_of(secret), 0, puzzle.length - 1))
        self.trail: list[tuple[int, list[int]]] = []
        self.owed: list[tuple[int, list[int]]] = []
        self.closed = False

    def weights(self, text: str) -> dict[int, int]:
        numbers = list(map(int, text.replace(":", " ").split()))
        weights = {row - 1: weight for row, weight in zip(numbers[::2], numbers[1::2], strict=True)}
        require(2 * len(weights) == len(numbers), "a row has two weights")
        require(not weights or 0 <= min(weights) <= max(weights) < len(self.rows), "no such row")
        return weights

    def weigh(self, weights: dict[int, int]) -> tuple[list[int], int]:
        """Each cell's weight, and the least that the true cells of a solution weigh together."""
        weight_of, least = [0] * self.cells, 0
        for number, (row, weight) in enumerate(weights.items(), 1):
            cells, low, high = self.rows[row]
            least += weight * (low if weight > 0 else high)
            for cell in cells:
                weight_of[cell] += weight
            if number % 256 == 0:
                self.poll()
        return weight_of, least

    def bound(self, weights: dict[int, int]) -> None:
        """Close the node if no choice of live cells is heavy enough, or drop the too light."""
        weight_of, least = self.weigh(weights)
        ranked = [sorted([weight_of[cell] for cell in live]) for live in self.live]
        slack = sum([at[-1] for at in ranked]) - least
        if slack < 0:
            return self.close()
        for position, at in enumerate(ranked):
            if at[0] < (needed := at[-1] - slack):
                self.keep(position, [c for c in self.live[position] if weight_of[c] >= needed])
        return None

    def modulo(self, modulus: int, weights: dict[int, int]) -> None:
        """Close the node: every choice of live cells leaves the same, wrong remainder."""
        exact = all(self.rows[row][1] == self.rows[row][2] for row in weights)
        require(exact, "a row has no exact count")
        weight_of, total = self.weigh(weights)
        remainders = [{weight_of[cell] % modulus for cell in live} for live in self.live]
        require(all(len(at) == 1 for at in remainders), "a position has two remainders")
        require((sum(map(sum, remainders)) - total) % modulus, "the remainders agree")
        self.close()

    def spare(self) -> None:
        """At each position, one live cell that is in no row stands for all that are."""
        uses, _ = self.weigh(dict.fromkeys(range(len(self.rows)), 1))
        for position, live in enumerate(self.live):
            self.poll()
            spares = [cell for cell in live if not uses[cell]]
            if len(spares) > 1:
                self.keep(position, [cell for cell in live if uses[cell] or cell == spares[0]])

    def branch(self, count: int, cells: list[int]) -> None:
        """Either the first `count` cells are true, or the last of them and all later are false.

        The positions must be interchangeable, so that the true cells can be moved to the front.
        """
        require(1 <= count <= len(cells), "the count is out of range")
        require(all(0 <= cell < self.cells for cell in cells), "no such cell")
        require(len({cell // self.symbols for cell in cells}) == len(cells), "a position repeats")
        for cell in cells:
            live = self.live[cell // self.symbols]
            require(cell in live and len(live) > 1, "the cell is already decided")
        if len(cells) > 1:
            role = self.role(cells[0])
            require(all(self.role(c) == role for c in cells), "the cells are not interchangeable")
        self.owed.append((len(self.trail), cells[count - 1 :]))
        for cell in cells[:count]:
            self.keep(cell // self.symbols, [cell])

    def role(self, cell: int) -> tuple[list[int], list[list[int]]]:
        """All that the rows can tell about a cell and its position."""
        live = self.live[cell // self.symbols]
        return self.rows_of[cell], sorted([self.rows_of[other] for other in live])

    @cached_property
    def rows_of(self) -> dict[int, list[int]]:
        rows_of: dict[int, list[int]] = defaultdict(list)
        for row, (cells, _, _) in enumerate(self.rows):
            self.poll()
            for cell in cells:
                rows_of[cell].append(row)
        return rows_of

    def keep(self, position: int, cells: list[int]) -> None:
        self.trail.append((position, self.live[position]))
        self.live[position] = cells

    def close(self) -> None:
        """This node is refuted: go on to the latest branch owed."""
        if not self.owed:
            self.closed = True
            return
        mark, false_cells = self.owed.pop()
        while len(self.trail) > mark:
            position, cells = self.trail.pop()
            self.live[position] = cells
        for cell in false_cells:
            position = cell // self.symbols
            self.keep(position, [other for other in self.live[position] if other != cell])


def lines_of(file: BinaryIO) -> Iterator[bytes]:
    """A file's lines. One that is too long is cut, and `Checker.read` refuses it."""
    return iter(lambda: file.readline(MAX_LINE_BYTES + 1), b"")


def main(puzzle_path: str, proof_path: str) -> int:
    with open(puzzle_path, "rb") as puzzle, open(proof_path, "rb") as proof:
        checker = Checker(Statement(**json.load(puzzle)))
        try:
            for line in lines_of(proof):
                checker.read(line)
            secret = checker.finish()
        except Refused as refusal:
            print(f"refused: {refusal}")
            return 1
    print("valid: none" if secret is None else f"valid: unique {secret}")
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) == 3 else "usage: checker.py PUZZLE.json PROOF")
