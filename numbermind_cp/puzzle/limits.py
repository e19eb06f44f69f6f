"""The largest puzzle that is accepted."""

from ..runtime.errors import InputError

MAX_LENGTH = 10_000
MAX_CLUES = 100_000
MAX_GUESS_SYMBOLS = 20_000_000
MAX_ALPHABET = 256
MAX_CANDIDATES = 1_000_000
# Room for MAX_GUESS_SYMBOLS with a separator after each and a name on every line.
MAX_FILE_BYTES = 64_000_000
# A workbook's XML takes some 40 bytes a cell.
MAX_UNPACKED_BYTES = 256_000_000
# A word list with one candidate a line, and empty lines between them.
MAX_LINES = 2_500_000
# Characters before or after the guess on a clue's line, a comment aside.
MAX_BESIDE_GUESS = 10_000
# MAX_ALPHABET holds at each position. Positions with their own options may have this many in all.
MAX_SYMBOLS = 50_000
# In lowest terms. They keep the sum of a row within 32 bits.
MAX_COEFFICIENT = 1_000_000
MAX_ROW_TOTAL = 1_000_000_000
# Where symbols present anywhere are counted, a group has a cell for each number of repeats.
MAX_PRESENT_LENGTH = MAX_ALPHABET - 1
# Each clue then has a term for each such cell of each symbol in its guess.
MAX_PRESENT_TERMS = 100_000_000


def check_size(clues: int, length: int, symbols: int = 0) -> None:
    """Refuses a puzzle past the limits."""
    if length > MAX_LENGTH:
        raise InputError(f"{length:,} positions are more than the limit of {MAX_LENGTH:,}")
    if clues > MAX_CLUES:
        raise InputError(f"there are more clues than the limit of {MAX_CLUES:,}")
    if max(clues * length, symbols) > MAX_GUESS_SYMBOLS:
        raise InputError(f"there are more guess symbols than the limit of {MAX_GUESS_SYMBOLS:,}")
