"""The options that state a puzzle's rules and say how to read its file."""

import sys
from collections.abc import Callable
from typing import Any

import click

from ..formats import load_all
from ..puzzle import Puzzle
from ..puzzle.scoring import FEEDBACKS

Command = Callable[..., Any]


def _option(metavar: str, help: str, **more: Any) -> dict[str, Any]:
    return {"metavar": metavar, "help": help, **more}


# By the readers' keywords. Each option's value is the text of that rule's line in a file.
_RULES: dict[str, dict[str, Any]] = {
    "alphabet": _option("SYMBOLS", "One-character symbols, as in 01, 0-9, A-E or ACGT."),
    "symbols": _option("WORDS", 'Symbols that are words, as in red,"dark blue".'),
    "length": _option("N", "The secret's length, where no clue gives it.", type=int),
    "positions": _option("LABELS", "Labels of the positions, as in Ann,Bea."),
    "options": _option("POSITION=A,B", "What one position may hold.", multiple=True),
    "distinct": {"is_flag": True, "help": "No symbol repeats in the secret."},
    "distinct_except": _option("POSITIONS", "No symbol repeats among the other positions."),
    "uses": _option("TIMES", "How often each symbol occurs (1-2), or one (Gus=1).", multiple=True),
    "pairing": {"is_flag": True, "help": "The positions are paired with each other."},
    "constraints": _option("ROW", 'A row of your own, as in "2*1=A - 3=B <= 1".', multiple=True),
    "candidates": _option("FILE", "The secret is one of this file's words."),
    "feedback": {"type": click.Choice(FEEDBACKS), "help": "What a score counts.  [default: exact]"},
    "points": _option("POINTS", "What each question is worth (1,2,1.5), or all of them (4)."),
    "penalty": _option("POINTS", "Taken off for a wrong answer, not for a blank."),
    "blank": _option("SYMBOLS", 'More spellings of "no answer", as in 8,X.'),
}
_LAYOUT: dict[str, dict[str, Any]] = {
    "questions": _option("COLUMNS", "A table's guess columns: headings, 3-12 or 'Q*'."),
    "score": _option("COLUMNS", "A table's score column, or the two of a two-count game."),
    "name": _option("COLUMNS", "The column that names each row."),
    "split_by": _option("COLUMN", "One puzzle for each value of this column."),
    "charset": _option("NAME", "The file's text encoding, as in cp1252."),
}
RULE_OPTIONS = tuple(_RULES)
READING_OPTIONS = (*_RULES, *_LAYOUT)


def _add(options: dict[str, dict[str, Any]], command: Command) -> Command:
    for keyword, settings in reversed(options.items()):
        flag = "--constraint" if keyword == "constraints" else "--" + keyword.replace("_", "-")
        command = click.option(flag, keyword, **settings)(command)
    return command


def rule_options(command: Command) -> Command:
    """Gives a command an option for each rule."""
    return _add(_RULES, command)


def reading(command: Command) -> Command:
    """Gives a command the rules' options, and those that say how a file is laid out."""
    return _add(_RULES | _LAYOUT, command)


def take_reading_options(options: dict[str, Any]) -> dict[str, Any]:
    """Takes this module's options out of a command's, and returns those that were given."""
    taken = {keyword: options.pop(keyword, None) for keyword in READING_OPTIONS}
    return {
        key: value for key, value in taken.items() if value is not False and value not in (None, ())
    }


def read_puzzles(file: str, options: dict[str, Any]) -> list[Puzzle]:
    """Read FILE, taking the options that say how out of `options`."""
    return load_all(sys.stdin.buffer if file == "-" else file, **take_reading_options(options))
