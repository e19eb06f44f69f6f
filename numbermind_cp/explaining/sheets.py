"""A puzzle as a table of answer sheets, and every way in which each question can be graded.

An *answer* is a symbol, or the blank, that some sheet has at a question. A *grading* says which
answers of one question earn its points. A *key* is an array with one grading for each question.
"""

from array import array
from fractions import Fraction
from itertools import combinations
from math import ceil, floor
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ..model.model import Model, bare_model
from ..puzzle import Code, Puzzle
from ..runtime.budget import Budget
from ..runtime.kernel import zeros
from .products import multiply

Vector = NDArray[Any]
# The symbols that earn the points.
Accepted = tuple[int, ...] | Literal["all"]


class Sheets:
    """A grading that accepts one symbol is plain. With `regrading` there are also those that
    credit everyone, no one or two answers.

    An answer earns `gain` where it is accepted, and `credit` where everyone is credited. A
    grading's `bonus` is its question's weight if it credits everyone, and otherwise 0.
    Symbols that no sheet has at a question all score alike, so the first stands for them all.
    Tallies are counted in units of 1 / `scale`, since a blank that is credited to everyone earns
    the points but has no penalty to win back.
    """

    def __init__(self, puzzle: Puzzle, regrading: bool, budget: Budget) -> None:
        self.puzzle = puzzle
        self.count, self.length = len(puzzle.clues), puzzle.length
        self._list_answers(budget)
        self._weigh_answers(regrading)
        self._list_gradings(regrading, budget)

    def worth(self, per_answer: Vector) -> Vector:
        """For each grading, the sum of `per_answer` times the tally that the answer earns."""
        return self.by_grading(per_answer * self.gain, per_answer * self.credit)

    def by_grading(self, if_accepted: Vector, if_for_all: Vector) -> Vector:
        """For each grading, the sum over the answers that it credits."""
        everyone = np.add.reduceat(if_for_all, self._answer_start[:-1])
        parts = np.concatenate([if_accepted, everyone, np.zeros(1, everyone.dtype)])
        return np.asarray(parts[self._first] + parts[self._second])

    def earned(self, shares: Vector) -> Vector:
        """What each answer earns, if each grading applies by its share."""
        answers, size = len(self.gain), len(self.gain) + self.length + 1
        parts = np.bincount(self._first, shares, size) + np.bincount(self._second, shares, size)
        everyone = parts[answers:][self.answer_question]
        return np.asarray(parts[:answers] * self.gain + everyone * self.credit)

    def earned_by(self, key: Vector) -> Vector:
        return self.earned(np.bincount(key, minlength=len(self.question)))

    def by_answer(self, per_sheet: Vector) -> Vector:
        """For each answer, the sum over the sheets that have it."""
        sums = zeros("d", len(self.gain))
        multiply(self._table, _doubles(per_sheet), sums, False)
        return np.frombuffer(sums)

    def by_sheet(self, per_answer: Vector) -> Vector:
        """For each sheet, the sum over its answers."""
        sums = zeros("d", self.count)
        multiply(self._table, sums, _doubles(per_answer), True)
        return np.frombuffer(sums)

    def tallies(self, key: Vector) -> Vector:
        return self.by_sheet(self.earned_by(key)).astype(np.int64)

    def misses(self, tallies: Vector) -> Vector:
        """How far each tally lies above its stated range, or below it if negative."""
        return np.asarray(tallies - tallies.clip(self.low, self.high))

    def on_sheet(self, sheet: int) -> Vector:
        """What each grading adds to one sheet's tally."""
        return self.worth(np.bincount(self.answers[sheet], minlength=len(self.gain)))

    def distance(self, key: Vector, per_answer: Vector) -> Vector:
        """For each grading, the sum of `per_answer` times how far the answer's tally moves from
        the key's, with `bonus` left out of both.
        """
        size = self.by_grading(per_answer * self.gain, per_answer * (self.gain - self.credit))
        accepted = self.earned_by(key[self.bonus[key] == 0]) > 0
        shared = self.by_grading(per_answer * self.gain * accepted, 0 * per_answer)
        distance = size + size[key][self.question] - 2 * shared
        distance[key] = 0
        return np.asarray(distance)

    def least(self, per_grading: Vector) -> Vector:
        """The least value at each question."""
        return np.minimum.reduceat(per_grading, self.start[:-1])

    def best(self, per_grading: Vector) -> Vector:
        """The key that takes, at each question, the first grading with the least value."""
        winners = np.flatnonzero(per_grading == self.least(per_grading)[self.question])
        return np.asarray(winners[np.searchsorted(winners, self.start[:-1])])

    def key_of(self, code: Code) -> Vector:
        """The plain gradings that score as this secret does."""
        wanted = np.array(list(map(ord, code)))[self.question]
        unchosen = ~self.regraded & (self._first == self._nothing)
        return self.best(-2 * (self._symbol == wanted) - unchosen)

    def accepted(self, grading: int) -> Accepted:
        if not self.regraded[grading]:
            return (int(self._symbol[grading]),)
        parts = self._first[grading], self._second[grading]
        if self._for_all[grading]:
            return "all"
        return tuple(int(self._answer_symbol[part]) for part in parts if part != self._nothing)

    def symbols(self, grading: int) -> list[int]:
        """The symbols that a plain grading stands for."""
        if self._first[grading] != self._nothing:
            return [int(self._symbol[grading])]
        question = self.question[grading]
        seen = self._answer_symbol[slice(*self._answer_start[question : question + 2])].tolist()
        return sorted(set(self.puzzle.allowed(question)).difference(seen))

    def code(self, key: Vector) -> Code:
        """The key as a secret, with a blank at each regraded question."""
        blank = ord(self.puzzle.spelling.blank)
        return "".join(map(chr, np.where(self.regraded[key], blank, self._symbol[key])))

    def support(self) -> Vector:
        """For each grading, how many sheets have the rarest answer that it singles out."""
        sheets = np.full(self._nothing + 1, self.count)
        sheets[: len(self.gain)] = self.by_answer(np.ones(self.count))
        return np.asarray(np.minimum(sheets[self._first], sheets[self._second]))

    def model(self, gradings: Vector, budget: Budget) -> Model:
        """A cell for each of these rising gradings, and a row for each sheet."""
        sizes = np.unique(self.question[gradings], return_counts=True)[1]
        cell, answer, gain = self._credits(gradings)
        first = np.searchsorted(answer, np.arange(len(self.gain) + 1))
        row_start, row_cells, coefficients = array("i", [0]), array("i"), array("i")
        for sheet in self.answers:
            budget.check()
            lengths = first[sheet + 1] - first[sheet]
            offsets = np.repeat(first[sheet + 1] - lengths.cumsum(), lengths)
            entries = offsets + np.arange(len(offsets))
            row_cells += _ints(cell[entries])
            coefficients += _ints(gain[entries])
            row_start.append(len(row_cells))
        return bare_model(_ints(np.append(0, sizes.cumsum())))._replace(
            row_start=row_start,
            row_cells=row_cells,
            low=_ints(self.low),
            high=_ints(self.high),
            coefficients=coefficients if gain.max(initial=1) > 1 else None,
        )

    def _credits(self, gradings: Vector) -> tuple[Vector, Vector, Vector]:
        """Each (index into `gradings`, answer that it credits, tally), sorted by answer."""
        answers, cells = len(self.gain), np.arange(len(gradings))
        everyone = np.full(self.length, -1)
        first, second = self._first[gradings], self._second[gradings]
        for_all = self._for_all[gradings]
        everyone[self.question[gradings[for_all]]] = cells[for_all]
        gain = np.append(self.gain, np.zeros(self.length + 1, np.int64))
        cell = np.concatenate([cells, cells, everyone[self.answer_question]])
        answer = np.concatenate([first, second, np.arange(answers)])
        tally = np.concatenate([gain[first], gain[second], self.credit])
        order = np.lexsort((cell, answer))
        order = order[(cell[order] >= 0) & (tally[order] > 0)]
        return cell[order], answer[order], tally[order]

    def _list_answers(self, budget: Budget) -> None:
        """`answers[sheet, question]` numbers the answers of all questions in one series."""
        encoded = self.puzzle.coded.encode("utf-32-le", "surrogatepass")
        codes = np.frombuffer(encoded, "<i4").reshape(self.count, self.length).T.copy()
        symbols, start = [], [0]
        for column in codes:
            budget.check()
            seen = np.bincount(column) > 0
            symbols.append(np.flatnonzero(seen))
            column[:] = (seen.cumsum() + start[-1] - 1)[column]
            start.append(start[-1] + len(symbols[-1]))
        self._table = _ints(codes.T)
        self.answers = np.frombuffer(self._table, np.intc).reshape(self.count, self.length)
        self._answer_start = np.array(start)
        self._answer_symbol = np.concatenate(symbols)
        self.answer_question = np.repeat(np.arange(self.length), np.diff(start))
        self._nothing = start[-1] + self.length

    def _weigh_answers(self, regrading: bool) -> None:
        puzzle, scoring = self.puzzle, self.puzzle.scoring
        blank = self._answer_symbol == ord(puzzle.spelling.blank)
        self.scale = 1
        if regrading and scoring.penalty and blank.any():
            self.scale = Fraction(scoring.penalty, scoring.step).denominator
        self.weight = np.array(scoring.weights or [1] * self.length, np.int64) * self.scale
        self.gain = self.weight[self.answer_question]
        self.credit = self.gain - blank * int(Fraction(self.scale * scoring.penalty, scoring.step))
        self.low = np.array(puzzle.low[: self.count], np.int64) * self.scale
        self.high = np.array(puzzle.high[: self.count], np.int64) * self.scale
        for sheet, clue in enumerate(puzzle.clues if self.scale > 1 else ()):
            cost = scoring.penalty * int((~blank[self.answers[sheet]]).sum())
            score: Any = clue.matches
            low, high = (
                None if end is None else Fraction(self.scale * (end + cost), scoring.step)
                for end in scoring.interval(score)
            )
            top = self.scale * scoring.most
            self.low[sheet] = 0 if low is None else max(0, ceil(low))
            self.high[sheet] = top if high is None else min(top, floor(high))

    def _list_gradings(self, regrading: bool, budget: Budget) -> None:
        """A grading adds two parts. A part is an answer, everyone at a question, or nothing."""
        nothing, regrade, gradings = self._nothing, -1, []
        starts, symbols = self._answer_start.tolist(), self._answer_symbol.tolist()
        for question in range(self.length):
            budget.check()
            answers = {symbols[at]: at for at in range(starts[question], starts[question + 1])}
            allowed = self.puzzle.allowed(question)
            chosen = {symbol: answers[symbol] for symbol in allowed if symbol in answers}
            unchosen = [symbol for symbol in allowed if symbol not in answers]
            listed = [(at, nothing, symbol) for symbol, at in chosen.items()]
            listed += [(nothing, nothing, symbol) for symbol in unchosen[:1]]
            if regrading and self.weight[question]:
                parts = [(starts[-1] + question, nothing), *[(nothing, nothing)] * (not unchosen)]
                # With only two answers, accepting both is crediting everyone.
                parts += combinations(chosen.values(), 2) if len(answers) > 2 else ()
                listed += [(first, second, regrade) for first, second in parts]
            gradings.append(np.array(listed))
        self._first, self._second, self._symbol = np.concatenate(gradings).T.copy()
        self.regraded = self._symbol == regrade
        self.start = np.cumsum([0, *map(len, gradings)])
        self.question = np.repeat(np.arange(self.length), np.diff(self.start))
        self._for_all = (starts[-1] <= self._first) & (self._first < nothing)
        self.bonus = self._for_all * self.weight[self.question]


def _ints(values: Vector) -> "array[int]":
    return array("i", values.astype(np.intc).tobytes())


def _doubles(values: Vector) -> "array[float]":
    return array("d", values.astype(float).tobytes())
