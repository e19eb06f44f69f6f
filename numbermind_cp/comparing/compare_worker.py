"""One run of a comparison, inside its own process."""

from dataclasses import asdict

from ..model.lowering import build_model
from ..model.model import Model
from ..model.presolve import presolve
from ..puzzle import Puzzle
from ..runtime.budget import Budget
from ..runtime.settings import Settings
from ..runtime.worker import Outlet
from ..solving.solve import solve

WARM_UP = Puzzle([("AAB", 1), ("ABA", 1)], "ABC")


def trial(outlet: Outlet, puzzle: Puzzle, settings: Settings, time_limit: float) -> None:
    """Send the model's size, and then the result. Imports stay out of the time."""
    options = asdict(settings)
    solve(WARM_UP, **options)
    outlet.send(_size(puzzle, settings))
    outlet.send(solve(puzzle, time_limit=time_limit, **options))


def _size(puzzle: Puzzle, settings: Settings) -> tuple[int | None, int | None]:
    if settings.backend == "native":
        return None, None
    model = build_model(puzzle, Budget())
    if settings.presolve:
        reduction = presolve(model, Budget(), probe=settings.backend in ("cpsat", "sat"))
        if reduction is None:
            return 0, 0
        model = reduction.model
    if settings.backend == "sat":
        return _cnf_size(model, settings.sat_pair()[1])
    if settings.backend == "cpsat":
        from ..encode.cp_model import to_proto

        proto = to_proto(model, lambda: None)
        return len(proto.variables), len(proto.constraints)
    return model.cells, model.groups + model.rows


def _cnf_size(model: Model, encoding: str) -> tuple[int, int]:
    from ..encode.cnf import AtMost, CnfEncoder
    from ..encode.cnf_size import require_fit

    require_fit(model, encoding)
    encoder = CnfEncoder(model, encoding, compact=True)
    pieces = sum(1 if isinstance(piece, AtMost) else len(piece) for piece in encoder.constraints())
    return encoder.variables, pieces
