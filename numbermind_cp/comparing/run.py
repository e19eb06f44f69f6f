"""One entrant's run in a comparison."""

from dataclasses import dataclass

from ..puzzle import Secret

VERDICTS = ("none", "unique", "multiple")


@dataclass(frozen=True)
class Run:
    """`status` is a verdict, "unknown" after a time-out, "refused" or "crashed" with a `detail`.

    `backend` is a back end's name, or an outside command. `variables` and `constraints` are the
    size of what the solver was given; native has no model.
    """

    backend: str
    sat_solver: str | None = None
    encoding: str | None = None
    status: str = "unknown"
    seconds: float = 0.0
    solutions: tuple[Secret, ...] = ()
    variables: int | None = None
    constraints: int | None = None
    detail: str = ""

    @property
    def label(self) -> str:
        return f"sat ({self.sat_solver}, {self.encoding})" if self.sat_solver else self.backend
