"""The largest puzzle that is accepted."""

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
