"""Check a certificate that a Number Mind puzzle has one secret, or none.

This file stands alone: it uses the standard library and exact arithmetic only.
docs/certificates.md specifies the format, and says why each step is sound.

    python checker.py PUZZLE.json PROOF

`Rows` turns the puzzle into rows, each `low <= sum of the coefficients of the true cells <= high`.
A certificate shows that they have no solution. It walks a `Tree` depth first. At each node every
group has some live cells, and if the rows have any solution, then one of the nodes not yet closed
has one among its live cells.
"""

import hashlib
import json
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import batched, combinations, compress, repeat
from math import gcd, lcm
from operator import eq
from typing import Any, BinaryIO, NamedTuple

TITLE = "numbermind certificate "
FEEDBACKS = ("exact", "distance", "mastermind", "exact-present", "present")
MAX_LINE_BYTES = 4_000_000
NUMBERS = re.compile(r"(?: [0-9]{1,18})++")
MULTIPLIERS = re.compile(r"(?: [0-9]{1,18}:-?[0-9]{1,18})*+")
STRING = r'"(?:[^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*+"'

# A string of one-character symbols, or a list of symbols.
Word = Sequence[str]
# A row's cells, and their coefficients: all positive, and None where all are 1.
Terms = tuple[list[int], list[int] | None]
Poll = Callable[[], None]


class Refused(Exception):
    """The certificate does not prove its claim about this puzzle."""


def require(condition: object, reason: str) -> None:
    if not condition:
        raise Refused(reason)


class Statement(NamedTuple):
    """A puzzle as plain data. Positions count from 1. In a guess, a non-symbol is a blank."""

    alphabet: Word
    length: int
    clues: Sequence[tuple[Any, Any]]
    distinct: bool = False
    candidates: Sequence[Word] | None = None
    # Each of the rest takes version 2.
    feedback: str = "exact"
    points: Sequence[int | str] = ()
    penalty: int | str = 0
    options: Mapping[str, Word] | None = None
    distinct_except: Sequence[int] = ()
    uses: Sequence[tuple[str | None, int, int]] = ()
    pairing: Word = ()
    constraints: Sequence[tuple[Sequence[tuple[int, str, int]], int | None, int | None]] = ()

    def version(self) -> int:
        plain = all(type(guess) is str and type(score) is int for guess, score in self.clues)
        ruled = self.feedback != "exact" or any(self[self._fields.index("points") :])
        return 1 if plain and isinstance(self.alphabet, str) and not ruled else 2


def exact(number: int | str) -> Any:
    """A whole number, or one written like 1.5 or 1/3."""
    if isinstance(number, int):
        return number
    from fractions import Fraction

    return Fraction(str(number))


class Rows:
    """The puzzle's groups of cells, of which a secret makes one true in each, and its rows.

    A position's group gives the cell of each symbol. Where symbols present anywhere are counted,
    each symbol has a group too, which gives the cell of each number of times that it may occur.
    """

    def __init__(self, puzzle: Statement, poll: Poll) -> None:
        self.puzzle, self.poll = puzzle, poll
        marked = puzzle.points or puzzle.penalty
        require(puzzle.feedback in FEEDBACKS[: 1 if marked else None], "no such feedback")
        self.rank = {symbol: rank for rank, symbol in enumerate(puzzle.alphabet)}
        self.groups: list[dict[Any, int]] = []
        self.group_of: list[int] = []
        self.bounds: list[tuple[int, int]] = []
        # The row of a guess is written out only when a step needs it.
        self.guesses: dict[int, Word] = {}
        self.written: dict[int, Terms] = {}
        for at in range(puzzle.length):
            allowed = set((puzzle.options or {}).get(str(at + 1), puzzle.alphabet))
            allowed -= set(puzzle.pairing[at : at + 1])
            self.add_group(sorted(allowed, key=self.rank.__getitem__))
        self.times: dict[str, dict[int, int]] = {}
        if puzzle.feedback not in ("exact", "distance"):
            most = 1 if puzzle.distinct and not puzzle.distinct_except else puzzle.length
            self.times = {symbol: self.add_group(range(most + 1)) for symbol in puzzle.alphabet}
        # Every answer costs the penalty, and a right one gains it back.
        self.penalty = exact(puzzle.penalty)
        gains = [exact(points) + self.penalty for points in puzzle.points or [1] * puzzle.length]
        self.scale = lcm(*[gain.denominator for gain in gains])
        self.unit = gcd(*[int(gain * self.scale) for gain in gains])
        self.worth = [gain * self.scale // self.unit for gain in gains]
        self.weighted = set(self.worth) != {1}
        self.add_clues()
        self.add_rules()

    def add_group(self, values: Sequence[Any]) -> dict[Any, int]:
        self.poll()
        require(values, "a position has no options")
        self.groups.append({value: cell for cell, value in enumerate(values, len(self.group_of))})
        self.group_of += [len(self.groups) - 1] * len(values)
        return self.groups[-1]

    def add_row(self, terms: Iterable[tuple[int | None, int]], low: Any, high: Any) -> None:
        """From (cell, coefficient) pairs. None is a cell that does not exist, or an open end."""
        self.poll()
        sums: dict[int, int] = defaultdict(int)
        for cell, coefficient in terms:
            if cell is not None:
                sums[cell] += coefficient
        # One cell of a group is true, so raising all its coefficients only moves the bounds.
        raised = 0
        for group in {self.group_of[cell] for cell in sums if sums[cell] < 0}:
            least = min([sums[cell] for cell in self.groups[group].values()])
            sums.update({cell: sums[cell] - least for cell in self.groups[group].values()})
            raised -= least
        total = sum(sums.values())
        low = 0 if low is None else max(low + raised, 0)
        high = total if high is None else min(high + raised, total)
        cells = sorted(cell for cell in sums if sums[cell] and low <= high)
        coefficients = None if total == len(cells) else [sums[cell] for cell in cells]
        self.written[len(self.bounds)] = cells, coefficients
        self.bounds.append((low, high) if low <= high else (1, 1))

    def add_clues(self) -> None:
        """A row for the matches of each guess, and then one for its symbols present anywhere."""
        puzzle, present, most = self.puzzle, [], sum(self.worth)
        for guess, score in puzzle.clues:
            low, high = (score, score) if isinstance(score, int | str) else score
            if puzzle.feedback in ("mastermind", "exact-present"):
                anywhere = low + high if puzzle.feedback == "mastermind" else high
                present.append((guess, anywhere, anywhere))
                high = low
            elif puzzle.feedback == "distance":
                low, high = (None if end is None else most - exact(end) for end in (high, low))
            cost = self.penalty and self.penalty * sum(map(self.rank.__contains__, guess))
            low = 0 if low is None else max(0, -((exact(low) + cost) * self.scale // -self.unit))
            high = (
                most if high is None else min(most, (exact(high) + cost) * self.scale // self.unit)
            )
            if puzzle.feedback == "present":
                present.append((guess, low, high))
            elif isinstance(guess[0], str) and low <= high:
                require(len(guess) == puzzle.length, "a guess has the wrong length")
                self.guesses[len(self.bounds)] = guess
                self.bounds.append((low, high))
            else:
                pairs = guess if low <= high else ()
                self.add_row([(self.cell(p, s), self.worth[p - 1]) for p, s in pairs], low, high)
        for guess, low, high in present:
            guessed = Counter(filter(self.rank.__contains__, guess)).items()
            terms = [(c, min(n, times)) for s, n in guessed for times, c in self.times[s].items()]
            self.add_row(terms, low, high)

    def add_rules(self) -> None:
        puzzle = self.puzzle
        if puzzle.distinct:
            covered = set(range(puzzle.length)) - {at - 1 for at in puzzle.distinct_except}
            # With no symbol to spare, a secret without repeats uses them all.
            least = 1 if len(puzzle.alphabet) <= len(covered) else 0
            for symbol in puzzle.alphabet:
                counted = [
                    term for term in self.copies[symbol] if self.group_of[term[0]] in covered
                ]
                self.add_row(counted, least, 1)
        for named, fewest, most in puzzle.uses:
            for symbol in puzzle.alphabet if named is None else [named]:
                self.add_row(self.copies[symbol], fewest, most)
        for symbol, group in self.times.items():
            counted = [(cell, -times) for times, cell in group.items()]
            self.add_row([*self.copies[symbol], *counted], 0, 0)
        if len(puzzle.pairing) % 2:
            self.add_row([], 1, 1)
        for (here, one), (there, other) in combinations(enumerate(puzzle.pairing, 1), 2):
            self.add_row([(self.cell(here, other), 1), (self.cell(there, one), -1)], 0, 0)
        for terms, low, high in puzzle.constraints:
            self.add_row([(self.cell(at, symbol), by) for at, symbol, by in terms], low, high)

    def exclude(self, secret: Word) -> None:
        cells = map(dict.get, self.groups, secret)
        self.add_row(zip(cells, repeat(1)), 0, self.puzzle.length - 1)

    def cell(self, position: int, symbol: str) -> int | None:
        require(1 <= position <= self.puzzle.length, "no such position")
        return self.groups[position - 1].get(symbol)

    @cached_property
    def copies(self) -> dict[str, list[tuple[int, int]]]:
        """For each symbol, the terms that count it in the secret."""
        copies: dict[str, list[tuple[int, int]]] = {symbol: [] for symbol in self.rank}
        for group in self.groups[: self.puzzle.length]:
            self.poll()
            for symbol, cell in group.items():
                copies[symbol].append((cell, 1))
        return copies

    def terms(self, row: int) -> Terms:
        if row not in self.written:
            self.poll()
            cells = [c for c in map(dict.get, self.groups, self.guesses[row]) if c is not None]
            if self.weighted:
                worth = [self.worth[self.group_of[cell]] for cell in cells]
                self.written[row] = list(compress(cells, worth)), list(filter(None, worth))
            else:
                self.written[row] = cells, None
        return self.written[row]

    def fitting(self, words: Sequence[Word]) -> list[Word]:
        """The words that meet every row."""
        for row in self.guesses:
            if not (words := self.scoring(row, words)):
                break
        return list(filter(self.meets_other_rows, words))

    def scoring(self, row: int, words: Sequence[Word]) -> list[Word]:
        """The words that give this row's guess its score."""
        self.poll()
        guess, worth, (low, high) = self.guesses[row], self.worth, self.bounds[row]
        if self.weighted:
            return [w for w in words if low <= sum(compress(worth, map(eq, guess, w))) <= high]
        return [word for word in words if low <= sum(map(eq, guess, word)) <= high]

    def meets_other_rows(self, word: Word) -> bool:
        true = set(map(dict.get, self.groups, [*word, *map(word.count, self.times)]))
        if len(word) != self.puzzle.length or None in true:
            return False
        for row, (cells, coefficients) in self.written.items():
            self.poll()
            low, high = self.bounds[row]
            held = map(true.__contains__, cells)
            if not low <= sum(compress(coefficients or repeat(1), held)) <= high:
                return False
        return True

    def digest(self) -> str:
        """Tells a certificate for another puzzle from a damaged one. No step relies on it."""
        puzzle = self.puzzle
        lines = [f"length {puzzle.length}"]
        if puzzle.version() == 1:
            lines += [f"{guess} {matches}" for guess, matches in puzzle.clues]
            lines += ["distinct"] * puzzle.distinct
        else:
            lines += [f"cells {len(self.group_of)}", *map(joined, self.guesses.values())]
            lines += [f"{low} {high}" for low, high in self.bounds]
        lines += map(joined, puzzle.candidates or ())
        return hashlib.sha256("\n".join([*lines, ""]).encode()).hexdigest()


def joined(word: Word) -> str:
    return word if isinstance(word, str) else "".join(word)


def as_text(word: Word) -> str:
    """Symbols that are words are written as a JSON list."""
    return word if isinstance(word, str) else json.dumps(word, ensure_ascii=False)


class Checker:
    """Give `read` each line, then call `finish`. `poll` may stop a long step by raising."""

    def __init__(self, puzzle: Statement, poll: Poll = lambda: None) -> None:
        self.puzzle = puzzle
        self.version = puzzle.version()
        self.poll = poll
        self.lines = 0
        self.secret: Word | None = None
        self.tree: Tree | None = None
        self.ended = False

    @cached_property
    def rows(self) -> Rows:
        """Made once the certificate has put the alphabet in its order."""
        return Rows(self.puzzle, self.poll)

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

    def finish(self) -> Word | None:
        """The only secret, or None if there is none. Only now is the claim proved."""
        require(self.ended, "the certificate is cut short: it has no end line")
        return self.secret

    def read_header(self, line: str) -> None:
        puzzle = self.puzzle
        word, _, value = line.partition(" ")
        if self.lines == 1:
            require(line.startswith(TITLE), "this is not a certificate")
            version = line.removeprefix(TITLE)
            require(version in ("1", "2"), f"version {version[:20]!r} is unknown")
            require(int(version) == self.version, "it is for other clues or other rules")
        elif self.lines == 2:
            require(word == "alphabet", "the alphabet is missing")
            reason = f"it covers the alphabet {value[:300]!r}, not {puzzle.alphabet!r:.300}"
            require(sorted(self.symbols(value)) == sorted(puzzle.alphabet), reason)
            self.puzzle = puzzle._replace(alphabet=self.symbols(value))
        elif self.lines == 3:
            require(line == f"puzzle {self.rows.digest()}", "it is for other clues or other rules")
        else:
            require(line == "none" or word == "unique", "the claim is missing")
            if word == "unique":
                secret = self.symbols(value)
                listed = puzzle.candidates is None or secret in puzzle.candidates
                require(
                    listed and self.rows.fitting([secret]), "the secret does not fit the puzzle"
                )
                self.rows.exclude(secret)
                self.secret = secret
            self.tree = Tree(self.rows)

    def symbols(self, text: str) -> Word:
        """The reverse of `as_text`."""
        if isinstance(self.puzzle.alphabet, str):
            return text
        require(re.fullmatch(rf"\[{STRING}(?:, ?{STRING})*+\]", text), "this is no list of symbols")
        return list(json.loads(text))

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
        elif word == "bound" and MULTIPLIERS.fullmatch(rest):
            tree.bound(tree.multipliers(rest))
        elif word == "branch" and NUMBERS.fullmatch(rest):
            count, *cells = map(int, rest.split())
            tree.branch(count, [cell - 1 for cell in cells])
        elif modulo := re.fullmatch(f"modulo ([1-9][0-9]{{0,17}})({MULTIPLIERS.pattern})", line):
            tree.modulo(int(modulo[1]), tree.multipliers(modulo[2]))
        elif line == "spare":
            tree.spare()
        elif line == "candidates" and self.lines == 5:
            require(self.puzzle.candidates is not None, "the puzzle has no candidates")
            for words in batched(self.puzzle.candidates or (), 500):
                require(not self.rows.fitting(words), "another candidate fits")
            tree.close()
        else:
            raise Refused("this is not a step")


class Tree:
    """The node that the walk is at, and the branches that it still owes.

    Cells and rows count from 0 here, and from 1 in the file. No group is ever left without a
    live cell.
    """

    def __init__(self, rows: Rows) -> None:
        self.rows = rows
        self.group_of = rows.group_of
        self.live = [list(group.values()) for group in rows.groups]
        self.trail: list[tuple[int, list[int]]] = []
        self.owed: list[tuple[int, list[int]]] = []
        self.closed = False

    def multipliers(self, text: str) -> dict[int, int]:
        numbers = list(map(int, text.replace(":", " ").split()))
        by_row = {row - 1: times for row, times in zip(numbers[::2], numbers[1::2], strict=True)}
        require(2 * len(by_row) == len(numbers), "a row has two multipliers")
        rows = len(self.rows.bounds)
        require(not by_row or 0 <= min(by_row) <= max(by_row) < rows, "no such row")
        return by_row

    def weigh(self, multipliers: dict[int, int]) -> tuple[list[int], int]:
        """Each cell's weight, and the least that the true cells of a solution weigh together."""
        rows, weight_of, least = self.rows, [0] * len(self.group_of), 0
        for number, (row, times) in enumerate(multipliers.items(), 1):
            low, high = rows.bounds[row]
            least += times * (low if times > 0 else high)
            cells, coefficients = rows.written.get(row) or rows.terms(row)
            if coefficients:
                for cell, coefficient in zip(cells, coefficients, strict=True):
                    weight_of[cell] += times * coefficient
            else:
                for cell in cells:
                    weight_of[cell] += times
            if number % 256 == 0:
                rows.poll()
        return weight_of, least

    def bound(self, multipliers: dict[int, int]) -> None:
        """Close the node if no choice of live cells is heavy enough, or drop the too light."""
        weight_of, least = self.weigh(multipliers)
        ranked = [sorted([weight_of[cell] for cell in live]) for live in self.live]
        slack = sum([at[-1] for at in ranked]) - least
        if slack < 0:
            return self.close()
        for group, at in enumerate(ranked):
            if at[0] < (needed := at[-1] - slack):
                self.keep(group, [c for c in self.live[group] if weight_of[c] >= needed])
        return None

    def modulo(self, modulus: int, multipliers: dict[int, int]) -> None:
        """Close the node: every choice of live cells leaves the same, wrong remainder."""
        require(all(eq(*self.rows.bounds[row]) for row in multipliers), "a row has no exact count")
        weight_of, total = self.weigh(multipliers)
        remainders = [{weight_of[cell] % modulus for cell in live} for live in self.live]
        require(all(len(at) == 1 for at in remainders), "a group has two remainders")
        require((sum(map(sum, remainders)) - total) % modulus, "the remainders agree")
        self.close()

    def spare(self) -> None:
        """In each group, one live cell that is in no row stands for all that are."""
        uses, _ = self.weigh(dict.fromkeys(range(len(self.rows.bounds)), 1))
        for group, live in enumerate(self.live):
            self.rows.poll()
            spares = [cell for cell in live if not uses[cell]]
            if len(spares) > 1:
                self.keep(group, [cell for cell in live if uses[cell] or cell == spares[0]])

    def branch(self, count: int, cells: list[int]) -> None:
        """Either the first `count` cells are true, or the last of them and all later are false.

        The groups must be interchangeable, so that the true cells can be moved to the front.
        """
        require(1 <= count <= len(cells), "the count is out of range")
        require(all(0 <= cell < len(self.group_of) for cell in cells), "no such cell")
        require(len({self.group_of[cell] for cell in cells}) == len(cells), "a group repeats")
        for cell in cells:
            live = self.live[self.group_of[cell]]
            require(cell in live and len(live) > 1, "the cell is already decided")
        if len(cells) > 1:
            role = self.role(cells[0])
            require(all(self.role(c) == role for c in cells), "the cells are not interchangeable")
        self.owed.append((len(self.trail), cells[count - 1 :]))
        for cell in cells[:count]:
            self.keep(self.group_of[cell], [cell])

    def role(self, cell: int) -> tuple[list[int], list[list[int]]]:
        """All that the rows can tell about a cell and its group."""
        live = self.live[self.group_of[cell]]
        return self.columns[cell], sorted([self.columns[other] for other in live])

    @cached_property
    def columns(self) -> dict[int, list[int]]:
        """For each cell, each of its rows followed by its coefficient there."""
        columns: dict[int, list[int]] = defaultdict(list)
        for row in range(len(self.rows.bounds)):
            self.rows.poll()
            cells, coefficients = self.rows.terms(row)
            for cell, coefficient in zip(cells, coefficients or repeat(1), strict=False):
                columns[cell] += row, coefficient
        return columns

    def keep(self, group: int, cells: list[int]) -> None:
        self.trail.append((group, self.live[group]))
        self.live[group] = cells

    def close(self) -> None:
        """This node is refuted: go on to the latest branch owed."""
        if not self.owed:
            self.closed = True
            return
        mark, false_cells = self.owed.pop()
        while len(self.trail) > mark:
            group, cells = self.trail.pop()
            self.live[group] = cells
        for cell in false_cells:
            group = self.group_of[cell]
            self.keep(group, [other for other in self.live[group] if other != cell])


def lines_of(file: BinaryIO) -> Iterator[bytes]:
    """A file's lines. One that is too long is cut, and `Checker.read` refuses it."""
    return iter(lambda: file.readline(MAX_LINE_BYTES + 1), b"")


def main(puzzle_path: str, proof_path: str) -> int:
    try:
        with open(puzzle_path, "rb") as puzzle, open(proof_path, "rb") as proof:
            checker = Checker(Statement(**json.load(puzzle)))
            for line in lines_of(proof):
                checker.read(line)
        secret = checker.finish()
    except Refused as refusal:
        print(f"refused: {refusal}")
        return 1
    except (OSError, ValueError, TypeError, LookupError, ArithmeticError, AttributeError) as error:
        print(f"cannot use these files: {error}", file=sys.stderr)
        return 2
    print("valid: none" if secret is None else f"valid: unique {as_text(secret)}")
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) == 3 else "usage: checker.py PUZZLE.json PROOF")
