"""Contest input: puzzles under headers that announce their size."""

from ..puzzle import Clue
from ..runtime.errors import InputError
from .draft import Line, has_digit

Header = tuple[int, list[int]]


def blocks(body: list[Line]) -> list[tuple[Header | None, list[Line]]]:
    """The lines under each header, or all of them under none."""
    start = next((at for at, line in enumerate(body) if has_digit(line[1])), 0)
    titles, lines = body[:start], body[start:]
    if len(lines) < 2 or not _opens_contest(lines):
        return [(None, body)]
    if _numbers(lines[-1]) == [0, 0] and _width(lines[-2]) > 1:
        lines = lines[:-1]
    first = _numbers(lines[0])
    counts_puzzles = len(first) == 1 and first[0] != len(lines) - 1 and _announces(lines, 1)
    found = _under_headers(lines[1:] if counts_puzzles else lines)
    if counts_puzzles and first[0] != len(found):
        raise InputError(
            f"line {lines[0][0]}: the header announces {first[0]} puzzles and {len(found)} follow"
        )
    found[0][1][:0] = titles
    return found


def check_header(header: Header, clues: list[Clue]) -> None:
    line, numbers = header
    length = sorted(len(clue.guess) for clue in clues)[len(clues) // 2] if clues else 0
    if sorted(numbers) in ([len(clues)], sorted((len(clues), length))):
        return
    if len(numbers) == 1 or length in numbers:
        count = numbers[0] if len(numbers) == 1 else sum(numbers) - length
        problem = f"{count} clues and {len(clues)} follow"
    elif len(clues) in numbers:
        problem = f"{sum(numbers) - len(clues)} positions and the guesses have {length}"
    else:
        problem = (
            f"{numbers[0]} and {numbers[1]}, but {len(clues)} clues of {length} symbols follow"
        )
    raise InputError(f"line {line}: the header announces {problem}")


def _opens_contest(lines: list[Line]) -> bool:
    numbers = _numbers(lines[0])
    if not numbers:
        return False
    width, following = _width(lines[1]), len(lines) - 1
    fits = sorted(numbers) in ([following], sorted((following, width)))
    if len(numbers) == 1 and not fits and _announces(lines, 1):
        return True
    if not _could_be_clue(lines[0], lines[1]):
        # A first guess that lost a symbol announces nothing that the file bears out.
        return len(numbers) == 1 or max(numbers) < 100 or bool({width, following} & set(numbers))
    if fits:
        raise InputError(
            f"line {lines[0][0]} may be a header or a clue; "
            f"delete it if it is a header, else pass --length {width}"
        )
    return False


def _under_headers(lines: list[Line]) -> list[tuple[Header | None, list[Line]]]:
    found: list[tuple[Header | None, list[Line]]] = []
    under: list[Line] = []
    due = 0
    for at, line in enumerate(lines):
        if not found or (under and _ends_block(lines, at, under, due)):
            numbers, under = _numbers(line), []
            found.append(((line[0], numbers), under))
            width = _width(lines[at + 1]) if len(numbers) == 2 and at + 1 < len(lines) else 0
            due = sum(numbers) - width
        else:
            under.append(line)
    return found


def _ends_block(lines: list[Line], at: int, under: list[Line], due: int) -> bool:
    return _announces(lines, at) and (len(under) == due or not _could_be_clue(lines[at], under[0]))


def _announces(lines: list[Line], at: int) -> bool:
    """Whether `lines[at]` could be the header of the lines after it."""
    numbers = _numbers(lines[at])
    if not numbers or at + 1 == len(lines) or max(numbers) > 100_000:
        return False
    if len(numbers) == 1:
        return numbers[0] < len(lines) - at
    width = _width(lines[at + 1])
    return width in numbers and 0 < sum(numbers) - width < 2 * len(lines)


def _could_be_clue(line: Line, clue: Line) -> bool:
    return _width(line) == _width(clue) and _fields(clue)[0].strip("._?-").isdecimal()


def _fields(line: Line) -> list[str]:
    return line[1].replace(",", " ").replace(";", " ").split(None, 2) or [""]


def _numbers(line: Line) -> list[int]:
    """The one or two small numbers that are all of a line."""
    fields = _fields(line) if len(line[1]) < 40 else []
    if len(fields) > 2 or not all(
        f.isdecimal() and len(f) < 7 and str(int(f)) == f for f in fields
    ):
        return []
    return list(map(int, fields))


def _width(line: Line) -> int:
    """The length of the guess in a line `GUESS COUNT` or `COUNT GUESS`, spaced or not."""
    first, *rest = _fields(line)
    if len(first) == 1 and rest[1:] and len(rest[0]) == 1:
        return len(line[1].replace(",", " ").replace(";", " ").split()) - 1
    return max(len(first), len(rest[0])) if rest and first.isdecimal() else len(first)
