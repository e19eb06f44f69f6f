"""A puzzle as the user states it, and the one place that checks a secret against it."""

from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from ..runtime.display import Displayed
from ..runtime.errors import InputError
from .clues import Clue
from .coercion import puzzle_fields
from .matches import all_allowed, match_tallies, present_tallies
from .positions import Positions
from .rules import Constraint, Use
from .scores import Range, Score, write_score
from .scoring import Scoring
from .symbols import UNSEEN, Code, Secret, Symbols
from .values import Number
from .wording import brief, harmless, plural


class Violation(NamedTuple):
    """`rule` is "clue", or the keyword of the rule that is broken."""

    rule: str
    detail: str


@dataclass(frozen=True, init=False, eq=False)
class Puzzle(Displayed):
    """Each rule's keyword takes Python values, or the text of its line in a puzzle file.

    `alphabet_assumed` says that the alphabet is only the symbols seen, so a job must confirm
    that an unseen symbol would not change its answer. Candidates of another length, or with a
    symbol outside the alphabet, cannot be the secret and are left out. `notes` are the reader's
    sentences on how it took the file. They, and the names and lines of clues, do not count when
    puzzles are compared.
    """

    clues: tuple[Clue, ...]
    alphabet: Secret
    length: int
    distinct: bool
    candidates: tuple[Secret, ...] | None
    alphabet_assumed: bool
    positions: tuple[str, ...] | None
    options: Mapping[int, tuple[str, ...]]
    distinct_except: tuple[int, ...]
    uses: tuple[Use, ...]
    pairing: bool
    constraints: tuple[Constraint, ...]
    feedback: str
    points: tuple[Number, ...] | None
    penalty: Number
    notes: tuple[str, ...]

    if TYPE_CHECKING:
        # The same puzzle in integers, which is all that solving reads.
        spelling: Symbols
        places: Positions
        scoring: Scoring
        # The codes of all guesses, end to end.
        coded: Code
        surplus: Mapping[int, Sequence[tuple[int, int]]]
        # Bounds on each clue's first tally, and then on each second one.
        low: array[int]
        high: array[int]
        # The symbols that each position may hold, rising; None where all may hold all.
        choices: tuple[Sequence[int], ...] | None

    def __init__(
        self,
        clues: Any = (),
        alphabet: Any = None,
        *,
        length: int | None = None,
        distinct: bool | str = False,
        candidates: Iterable[Sequence[str]] | None = None,
        alphabet_assumed: bool = False,
        scores: Iterable[Any] | None = None,
        symbols: Iterable[str] | None = None,
        positions: Iterable[str] | None = None,
        options: Any = None,
        distinct_except: Iterable[int | str] = (),
        uses: Any = None,
        pairing: bool = False,
        constraints: Iterable[Constraint] = (),
        feedback: str | None = None,
        points: Any = None,
        penalty: Any = None,
        blank: Iterable[str] | None = None,
        notes: Iterable[str] = (),
    ) -> None:
        keywords = dict(locals())
        del keywords["self"], keywords["notes"]
        vars(self).update(puzzle_fields(**keywords), notes=tuple(notes))

    @property
    def symbols(self) -> tuple[str, ...]:
        return tuple(self.alphabet)

    @property
    def no_repeats(self) -> bool:
        """Whether `distinct` holds over all the positions."""
        return self.distinct and not self.distinct_except

    def allowed(self, position: int) -> Sequence[int]:
        """The symbols that the position may hold."""
        return self.choices[position] if self.choices else range(len(self.alphabet))

    def guess(self, clue: int) -> Code:
        """A character past the last symbol is a blank. `pairs` also has the surplus."""
        return self.coded[clue * self.length : (clue + 1) * self.length]

    def pairs(self, clue: int) -> list[tuple[int, int]]:
        """Every (position, symbol) that the clue guesses."""
        blank = ord(self.spelling.blank)
        guessed = [pair for pair in enumerate(map(ord, self.guess(clue))) if pair[1] != blank]
        return [*guessed, *self.surplus.get(clue, ())]

    def with_clues(self, clues: Iterable[Any]) -> "Puzzle":
        """The same rules with other clues."""
        return replace(self, clues=tuple(clues))

    def widened(self) -> "Puzzle":
        """An assumed alphabet with UNSEEN as its last symbol, and no longer assumed.

        UNSEEN stands for any number of different symbols, so no rule limits its use.
        """
        if not self.alphabet_assumed:
            return self
        alphabet: Secret = (
            self.alphabet + UNSEEN if isinstance(self.alphabet, str) else (*self.alphabet, UNSEEN)
        )
        choices = self.choices and tuple(
            allowed if position in self.options else [*allowed, len(self.alphabet)]
            for position, allowed in enumerate(self.choices)
        )
        spelling = Symbols(alphabet, self.spelling.blank)
        return self.declared(alphabet=alphabet, spelling=spelling, choices=choices)

    def declared(self, **changes: Any) -> "Puzzle":
        """This puzzle, with its alphabet taken as certain."""
        other = object.__new__(Puzzle)
        vars(other).update(vars(self), alphabet_assumed=False, **changes)
        vars(other).pop("_index", None)
        return other

    @property
    def known_symbols(self) -> int:
        """How many symbols there are, UNSEEN aside."""
        return ord(self.spelling.blank) - 1

    def spell(self, code: Code) -> Secret:
        return self.spelling.spell(code)

    def encode(self, secret: Sequence[str]) -> Code:
        """Each symbol outside the alphabet gets a code of its own, which no guess matches."""
        index = self._index
        if strangers := set(secret).difference(index):
            first = ord(self.spelling.blank) + 1
            index = index | {name: chr(code) for code, name in enumerate(strangers, first)}
        return "".join(map(index.__getitem__, secret))

    def read_secret(self, stated: Any) -> Secret:
        """A secret that a user typed, in the alphabet's own spelling."""
        from .typed_secret import read_secret

        return read_secret(self, stated)

    def tallies(self, code: Code) -> "array[int]":
        """What the secret with this code tallies, in the order of `low` and `high`."""
        scoring, tallies = self.scoring, array("i")
        if scoring.tallies_matches:
            tallies = match_tallies(self.coded, code, scoring.weights)
            for clue, pairs in self.surplus.items():
                hits = [at for at, symbol in pairs if ord(code[at]) == symbol]
                tallies[clue] += sum(scoring.weights[at] if scoring.weights else 1 for at in hits)
        if scoring.tallies_present:
            tallies += present_tallies(self.coded, code)
        return tallies

    def scores(self, secret: Sequence[str]) -> list[Score]:
        """The score that each clue's guess gets against `secret`."""
        tallies, clues = self.tallies(self.encode(secret)).tolist(), len(self.clues)
        blanks = (self.guess(clue).count(self.spelling.blank) for clue in range(clues))
        return [
            self.scoring.score(tallies[clue::clues], self.length - unanswered)
            for clue, unanswered in enumerate(blanks)
        ]

    def broken_clues(self, code: Code) -> list[int]:
        """The clues, from 0, whose scores the secret with this code does not give."""
        tallies = self.tallies(code)
        if tallies == self.low:
            return []
        rows = enumerate(zip(self.low, tallies, self.high, strict=True))
        return sorted({at % len(self.clues) for at, (low, n, high) in rows if not low <= n <= high})

    def broken_rules(self, code: Code) -> Iterator[Violation]:
        """The rules that the secret with this code breaks, whatever the clues say."""
        if self.candidates is not None and code not in self.candidate_codes:
            yield Violation("candidates", "it is not one of the candidates")
        doubtful = self.options and self.choices and not all_allowed(code, self.choices)
        for at, symbol in enumerate(map(ord, code) if doubtful or self.pairing else ()):
            if (at in self.options or self.pairing) and symbol not in self.allowed(at):
                yield Violation("options", f"{self.position_name(at)} cannot hold that symbol")
            elif self.pairing and not self._is_mutual(code, at):
                yield Violation("pairing", f"the partner of {self.position_name(at)} has another")
        if self.distinct:
            unseen = chr(self.known_symbols)
            covered = [s for at, s in enumerate(code) if at not in self.distinct_except]
            if len({*covered} - {unseen}) < len(covered) - covered.count(unseen):
                yield Violation("distinct", "a symbol repeats")
        for named, low, high in self.uses:
            for name in self.alphabet[: self.known_symbols] if named is None else [named]:
                if not low <= (times := code.count(chr(self.alphabet.index(name)))) <= high:
                    allowed = write_score(low if low == high else Range(low, high))
                    occurs = f"{harmless(name)} occurs {plural(times, 'time')}"
                    yield Violation("uses", f"{occurs}, not {allowed}")
        index = self._index if self.constraints else {}
        for number, (terms, least, most) in enumerate(self.constraints, 1):
            total = sum(value for (at, name), value in terms.items() if code[at] == index[name])
            if (least is not None and total < least) or (most is not None and total > most):
                yield Violation("constraints", f"constraint {number} adds up to {total}")

    def fits(self, code: Code) -> bool:
        if len(code) != self.length or self.broken_clues(code):
            return False
        return not any(self.broken_rules(code))

    def violations(self, secret: Sequence[str]) -> list[Violation]:
        """Every clue and rule that the secret breaks."""
        code = self.encode(self.read_secret(secret))
        clues = [Violation("clue", self.label(clue + 1)) for clue in self.broken_clues(code)]
        return [*clues, *self.broken_rules(code)]

    @cached_property
    def candidate_codes(self) -> Mapping[Code, None]:
        """The candidates' codes, in their order."""
        words: Any = self.candidates or ()
        if not isinstance(self.alphabet, str):
            return dict.fromkeys(map(self.encode, words))
        table = {ord(symbol): index for index, symbol in enumerate(self.alphabet)}
        joined, length = "".join(words).translate(table), self.length
        return dict.fromkeys([joined[at : at + length] for at in range(0, len(joined), length)])

    def label(self, number: int) -> str:
        """How clue `number`, counted from 1, is named in reports."""
        clue = self.clues[number - 1]
        details = [f"line {clue.line}"] if clue.line else []
        details += [harmless(clue.name)] if clue.name else []
        return f"clue {number} ({', '.join(details)})" if details else f"clue {number}"

    def position_name(self, position: int) -> str:
        """How the position, counted from 0, is named in reports."""
        return harmless(self.positions[position]) if self.positions else f"position {position + 1}"

    @cached_property
    def _index(self) -> dict[str, str]:
        return {symbol: chr(index) for index, symbol in enumerate(self.alphabet)}

    def _is_mutual(self, code: Code, position: int) -> bool:
        partner = self.places.find(self.alphabet[ord(code[position])], "a pair")
        return code[partner] == chr(self.alphabet.index((self.positions or ())[position]))

    def _meaning(self) -> tuple[object, ...]:
        clues = self.coded, repr(self.surplus), self.low.tobytes(), self.high.tobytes()
        scheme = self.feedback, self.points or (1,) * self.length, self.penalty
        symbols = self.alphabet, self.alphabet_assumed, self.candidates, *self.options.items()
        constraints = [(frozenset(terms.items()), *ends) for terms, *ends in self.constraints]
        rules = self.distinct, self.distinct_except, frozenset(self.uses), self.pairing
        return self.length, self.positions, clues, scheme, symbols, rules, *constraints

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Puzzle) and self._meaning() == other._meaning()

    def __hash__(self) -> int:
        return hash(self._meaning())


def require_puzzle(puzzle: object) -> None:
    """Every job starts with this."""
    if not isinstance(puzzle, Puzzle):
        given = brief(puzzle) if isinstance(puzzle, str) else f"a {type(puzzle).__name__}"
        raise InputError(
            f"a job takes a Puzzle, not {given}: read a file with nm.load, and add rules of "
            "your own with nm.Puzzle(..., constraints=[nm.Constraint(...)])"
        )
