"""What every `--plot` shares: the check beforehand, a blank figure, and saving it."""

from importlib.util import find_spec
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

from ..runtime.errors import InputError
from ..runtime.files import require_writable, write_atomically

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def require_plot(path: str) -> None:
    if Path(path).suffix.lower() not in (".png", ".svg"):
        raise InputError(f"--plot writes .png or .svg, not {path}")
    if find_spec("matplotlib") is None:
        raise InputError('--plot needs the plot extra: pip install ".[plot]"')
    require_writable(path)


def new_figure(width: float, height: float) -> "Figure":
    """Sizes are in inches. Pass `parse_math=False` with any text that a user wrote."""
    from matplotlib.figure import Figure

    return Figure(figsize=(width, height), layout="constrained")


def save_figure(figure: "Figure", path: str) -> None:
    picture = BytesIO()
    figure.savefig(picture, format=Path(path).suffix.lower()[1:], dpi=120)
    write_atomically(path, picture.getvalue())
