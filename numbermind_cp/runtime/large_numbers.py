"""Results whose numbers can have more digits than Python agrees to print."""

from dataclasses import fields
from typing import Any


def safe_repr(result: Any) -> str:
    """A dataclass's usual repr, with a stand-in for each field that is too long."""
    shown = (f"{field.name}={_shown(getattr(result, field.name))}" for field in fields(result))
    return f"{type(result).__name__}({', '.join(shown)})"


def _shown(value: object) -> str:
    try:
        return repr(value)
    except ValueError:
        return "<too many digits>"
