"""Write results to standard output and remarks to standard error."""

import sys
from dataclasses import asdict
from typing import Any

from ..puzzle import Puzzle, Secret
from ..puzzle.alphabet import describe_alphabet
from ..puzzle.wording import plural as plural
from .progress import DISPLAY

# Users' text must not steer the terminal.
_CONTROLS = {
    code: f"\\x{code:02x}" for code in (*range(32), *range(127, 160)) if chr(code) not in "\t\n"
}


def say(text: str = "", end: str = "\n") -> None:
    with DISPLAY.paused():
        sys.stdout.write(text.translate(_CONTROLS) + end)


def remark(text: str) -> None:
    with DISPLAY.paused():
        sys.stdout.flush()
        print(text.translate(_CONTROLS), file=sys.stderr)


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


def duration(seconds: float) -> str:
    if seconds >= 0.9995:
        return f"{seconds:.1f} s"
    return f"{seconds * 1000:.{2 if seconds < 0.001 else 1 if seconds < 0.1 else 0}f} ms"


def describe_puzzle(puzzle: Puzzle) -> str:
    """What was read, so that a misread file or a wrong alphabet is plain to see."""
    alphabet = f"alphabet {describe_alphabet(puzzle.alphabet)}"
    facts = [plural(len(puzzle.clues), "clue"), f"length {puzzle.length:,}", alphabet]
    if puzzle.distinct:
        facts.append("no symbol repeats")
    if puzzle.candidates is not None:
        facts.append(plural(len(puzzle.candidates), "candidate"))
    return " ".join(["Read " + ", ".join(facts) + ".", *puzzle.notes])


def _ratio(fraction: Any) -> str:
    return f"{fraction.numerator}/{fraction.denominator}"
