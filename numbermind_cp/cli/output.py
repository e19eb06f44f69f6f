"""Write results to standard output and remarks to standard error."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from ..puzzle import Puzzle, Secret
from ..puzzle.alphabet import blank_of
from ..puzzle.summary import puzzle_facts
from ..puzzle.wording import harmless
from ..puzzle.wording import plural as plural
from ..solving.key import is_exam
from .progress import DISPLAY
from .streams import abandon

# Users' text must not steer the terminal.
_CONTROLS = {
    code: f"\\x{code:02x}" for code in (*range(32), *range(127, 160)) if chr(code) not in "\t\n"
}


def say(text: str = "", end: str = "\n") -> None:
    with DISPLAY.paused():
        sys.stdout.write(text.translate(_CONTROLS) + end)


def remark(text: str) -> None:
    with DISPLAY.paused():
        if sys.stdout is not None:
            sys.stdout.flush()
        try:
            print(text.translate(_CONTROLS), file=sys.stderr, flush=True)
        except OSError:
            # A remark that no one can read must not cost the result.
            abandon(sys.stderr)


def to_json(result: Any, without: str = "", **fields: Any) -> str:
    """A result's fields, and these others, on one line. A fraction is written "p/q"."""
    import json

    fields = {**asdict(result), **fields}
    fields.pop(without, None)
    return json.dumps(fields, default=_ratio)


def secret_text(secret: Secret) -> str:
    """A secret or a guess on one line, as `check` reads it back."""
    if isinstance(secret, str):
        return secret
    quoted = [
        '"' + name.replace('"', '""') + '"' if "," in name or '"' in name else name or "."
        for name in secret
    ]
    return ", ".join(quoted)


def named_pairs(puzzle: Puzzle, word: Sequence[str]) -> list[str]:
    """`POSITION=SYMBOL` for each position that is not blank. A mutual pair is named once."""
    names = puzzle.positions or [str(number) for number in range(1, puzzle.length + 1)]
    blank = blank_of(puzzle.alphabet) if isinstance(puzzle.alphabet, str) else ""
    pairs: dict[tuple[str, str], str] = {}
    for name, symbol in zip(names, word, strict=True):
        if symbol != blank and not (puzzle.pairing and (symbol, name) in pairs):
            pairs[name, symbol] = f"{name}={symbol}"
    return list(pairs.values())


def word_text(puzzle: Puzzle, word: Secret) -> str:
    """A secret or a guess on one line: in pairs where positions have labels, unless it is a key."""
    if not puzzle.positions or (isinstance(word, str) and is_exam(puzzle)):
        return secret_text(word)
    pairs = named_pairs(puzzle, word)
    plain = not any(mark in pair for pair in pairs for mark in ' ,"')
    return " ".join(pairs) if plain else secret_text(tuple(pairs))


def some(names: Sequence[str], most: int = 20) -> str:
    """The first few of a list, on one line."""
    return ", ".join(map(harmless, names[:most])) + ", ..." * (len(names) > most)


def columns(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """Indented lines, with the cells aligned to the left."""
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (
            cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)
        )
        yield "  " + "  ".join(cells).rstrip()


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def duration(seconds: float) -> str:
    if seconds >= 0.9995:
        return f"{seconds:.1f} s"
    return f"{seconds * 1000:.{2 if seconds < 0.001 else 1 if seconds < 0.1 else 0}f} ms"


def describe_puzzle(puzzle: Puzzle) -> str:
    """What was read, so that a misread file or a wrong alphabet is plain to see."""
    return " ".join([f"Read {', '.join(puzzle_facts(puzzle))}.", *puzzle.notes])


def _ratio(fraction: Any) -> str:
    return f"{fraction.numerator}/{fraction.denominator}"
