"""What puzzles and results have in common in a notebook."""

from importlib import import_module
from typing import Any

# Found by name: it knows every result type, and only a notebook should pay for loading it.
NOTEBOOK = "numbermind_cp.notebook"


class Displayed:
    def _repr_html_(self) -> str:
        html: str = import_module(f"{NOTEBOOK}.html").to_html(self)
        return html

    def to_frame(self) -> Any:
        """The main table of this result, as a pandas DataFrame."""
        return import_module(f"{NOTEBOOK}.frames").to_frame(self)
