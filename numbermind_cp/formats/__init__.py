"""Read and write puzzle files. The form is recognised from the content alone."""

import re
from dataclasses import replace
from operator import add
from typing import Any

from ..puzzle import Puzzle
from ..puzzle.clues import Pairs, place_of
from ..puzzle.limits import check_size
from ..puzzle.scores import Range, write_score
from ..puzzle.symbols import inferred_alphabet
from ..runtime.errors import InputError
from .draft import NO_CLUES, Draft, NoClues, some
from .guesses import AS_TEXT, are_numbers, check_numbers, in_one_case
from .rules import LAYOUT
from .rules import rule_keywords as rule_keywords
from .source import check_file_size, decode, read_bytes, without_controls
from .text import read_text
from .writer import dumps as dumps
from .writer import names_both_ways

# With any of these, a puzzle's symbols do not depend on the other puzzles of its file.
_OWN_SYMBOLS = {"alphabet", "symbols", "candidates", "options", "uses", "constraints", "pairing"}


class _NumericNotes(str):
    """Marks the notes of a puzzle whose guesses a spreadsheet may have held as numbers."""


def load_all(source: Any, **options: Any) -> list[Puzzle]:
    """Every puzzle in a path, an open file or a pandas DataFrame.

    The options are Puzzle's rules, which win over those that the file states, and `questions`,
    `score`, `name`, `split_by` and `charset`. `candidates` may be the path of a word list.
    """
    return [puzzle for puzzle, _ in load_drafts(source, **options)]


def load(source: Any, **options: Any) -> Puzzle:
    """The one puzzle in a path, an open file or a DataFrame. The options are those of load_all."""
    return _only(load_all(source, **options))


def loads(text: str, **options: Any) -> Puzzle:
    """The one puzzle in a string. The options are those of load_all."""
    if not isinstance(text, str):
        raise InputError(f"loads reads a string, not {type(text).__name__}; load reads files")
    check_file_size(len(text))
    return _only(_puzzles(_drafts(text, rule_keywords(**options))))


def load_drafts(source: Any, **options: Any) -> list[tuple[Puzzle, Draft]]:
    """Each puzzle, with the reader's account of it."""
    options = rule_keywords(**options)
    code_page = None
    try:
        if hasattr(source, "to_csv") and hasattr(source, "columns"):
            drafts = _drafts(_frame_text(source), options)
        elif (data := read_bytes(source)).startswith(b"PK\x03\x04"):
            from .workbook import read_workbook

            drafts = read_workbook(data, options)
        else:
            text, code_page = decode(data, options.get("charset"))
            del data
            drafts = _drafts(text, options)
        for draft in drafts if code_page else ():
            draft.notes = [*draft.notes, f"Read as {code_page}; --charset names another encoding."]
        return list(zip(_puzzles(drafts), drafts, strict=True))
    except InputError as error:
        if code_page is None:
            raise
        raise InputError(f"{error} (read as {code_page}; --charset names another)") from None


def with_leading_zero(puzzle: Puzzle) -> Puzzle | None:
    """The puzzle with a 0 before every guess, if a spreadsheet may have dropped one."""
    if not any(isinstance(note, _NumericNotes) for note in puzzle.notes):
        return None
    clues = [clue._replace(guess=f"0{clue.guess}") for clue in puzzle.clues]
    digits = "".join(sorted({"0", *puzzle.alphabet}))
    try:
        return replace(
            puzzle, clues=tuple(clues), alphabet=digits, length=puzzle.length + 1, notes=()
        )
    except InputError:
        # Some rule is tied to the length as it stands.
        return None


def _only(puzzles: list[Puzzle]) -> Puzzle:
    if len(puzzles) > 1:
        raise InputError(f"the file holds {len(puzzles):,} puzzles, where one is expected")
    return puzzles[0]


def _frame_text(frame: Any) -> str:
    """A DataFrame's default labels, which only count rows or columns, are no part of the table."""
    index, header = (list(axis) != list(range(len(axis))) for axis in (frame.index, frame.columns))
    index = index and (frame.index.name is not None or frame.index.dtype.kind not in "iu")
    return str(frame.to_csv(sep="\t", index=index, header=header, float_format="%.15G"))


def _drafts(text: str, options: dict[str, Any]) -> list[Draft]:
    text = without_controls(text)
    start = text[:4096].lstrip()
    if start.startswith(("{", "[", "//", "```")) or (
        "=" in start[:40] and re.match(r"\w+ = [\[{]", start)
    ):
        from .json_form import read_json

        if (drafts := read_json(text, options)) is not None:
            return drafts
    return read_text(text, options)


def _puzzles(drafts: list[Draft]) -> list[Puzzle]:
    """The limits hold for a file as a whole, and its alphabet is inferred once."""
    if not drafts:
        raise NoClues(NO_CLUES)
    clues = [clue for draft in drafts for clue in draft.clues]
    check_size(len(clues), 0, sum([len(clue.guess) for clue in clues]))
    undeclared = [draft for draft in drafts if not draft.keywords.keys() & {"alphabet", "symbols"}]
    for draft in undeclared:
        draft.clues = in_one_case(draft.clues)
    sharing = [d for d in undeclared if not d.keywords.keys() & {*_OWN_SYMBOLS, "blank"}]
    if len(sharing) > 1:
        clues = [clue for draft in sharing for clue in draft.clues]
        alphabet, assumed = inferred_alphabet(clues, (), None, set())
        for draft in sharing:
            draft.keywords.update(alphabet=alphabet, alphabet_assumed=assumed)
    return list(map(_puzzle, drafts))


def _puzzle(draft: Draft) -> Puzzle:
    keywords = {key: value for key, value in draft.keywords.items() if key not in LAYOUT}
    notes = list(draft.notes)
    if lines := [number for number, _ in sorted(draft.left_out)]:
        notes.append(f"Line{'s' * (len(lines) > 1)} left out: {some(lines)}.")
    numeric = draft.in_cells and are_numbers(draft.clues)
    if numeric:
        check_numbers(draft.clues, keywords.get("length"))
        notes[:1] = [_NumericNotes(notes[0] if notes else "The cells are read as digits.")]
    try:
        puzzle = Puzzle(draft.clues, notes=notes, **keywords)
    except InputError as error:
        if numeric and any(clue.matches == len(clue.guess) + 1 for clue in draft.clues):
            raise InputError(
                f"{error}; if a spreadsheet dropped a leading zero, {AS_TEXT}"
            ) from None
        raise
    for at, (_, score, _, _) in enumerate(puzzle.clues):
        if not isinstance(score, Range) or None in score or puzzle.penalty:
            continue
        if (score.high or 0) > puzzle.scoring.total:
            raise InputError(
                f"{place_of(puzzle.clues, at)} has the range {write_score(score)}, "
                f"but no score is above {write_score(puzzle.scoring.total)}"
            )
    if draft.dashed == {True} and not keywords.keys() & {"feedback", "points", "penalty"}:
        if len(puzzle.clues) > 1 and max(map(add, puzzle.low, puzzle.high)) <= puzzle.length:
            raise InputError(
                "every score is like 1-2; pass --feedback exact if these are ranges, "
                "or --feedback mastermind if they are two counts"
            )
    if "points" not in keywords and (twice := names_both_ways(puzzle)) is not None:
        raise InputError(
            f"{place_of(puzzle.clues, twice)} names a pair from both ends; pass --points 0.5 "
            "if its score counts pairs, or --points 1 if it counts people"
        )
    counts_pairs = puzzle.pairing and {2 * points for points in puzzle.points or ()} == {1}
    return _from_both_ends(puzzle) if counts_pairs and draft.roles else puzzle


def _from_both_ends(puzzle: Puzzle) -> Puzzle:
    """Where each end of a pair earns a half, a row that names just one means the whole pair."""
    people, clues = puzzle.positions or (), []
    for at, clue in enumerate(puzzle.clues):
        pairs = [(people[position], puzzle.alphabet[name]) for position, name in puzzle.pairs(at)]
        clues.append(clue._replace(guess=Pairs([*pairs, *(pair[::-1] for pair in pairs)])))
    return puzzle.with_clues(clues)
