"""A puzzle as the user states it: the data, its scoring, and its alphabet."""

from .clues import Clue as Clue
from .puzzle import Puzzle as Puzzle
from .puzzle import require_puzzle as require_puzzle
from .symbols import Code as Code
from .symbols import Secret as Secret
