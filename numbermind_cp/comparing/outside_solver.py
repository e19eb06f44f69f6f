"""Time an outside command through the blocking clause: export, run, decode, block and run again."""

import math
import os
import shlex
import shutil
import signal
import subprocess
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

from ..exporting.compile import compile
from ..exporting.decode import decode
from ..puzzle import Puzzle
from ..puzzle.wording import harmless
from ..runtime.budget import Budget
from ..runtime.errors import InputError, InternalError, OutOfTime
from .run import VERDICTS, Run

# Solvers tell a model's format by its ending.
ENDINGS = {"dimacs": ".cnf", "opb": ".opb", "lp": ".lp"}
# Where a solver writes its answer, if not to standard output.
ANSWER = "{answer}"
PATIENCE = 0.05


class OutsideSolver:
    """A command line with `{dimacs}`, `{opb}` or `{lp}` for the model. No shell reads it."""

    def __init__(self, command: str) -> None:
        self.command = command
        shown = harmless(command, 100)
        try:
            # On Windows a backslash is part of a path.
            self._words = shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
        except ValueError as error:
            raise InputError(f"cannot read the solver {shown}: {error}") from None
        formats = [name for name in ENDINGS if f"{{{name}}}" in command]
        if len(formats) != 1:
            raise InputError(f"the solver {shown} needs one of {{dimacs}}, {{opb}} and {{lp}}")
        if shutil.which(self._words[0]) is None:
            raise InputError(f"cannot find the program {harmless(self._words[0], 100)}")
        self._format = formats[0]

    def run(self, puzzle: Puzzle, time_limit: float | None) -> Run:
        """Only the command's own time counts, over both calls."""
        run, limit = Run(self.command), math.inf if time_limit is None else time_limit
        with TemporaryDirectory() as folder:
            model = Path(folder, "model" + ENDINGS[self._format])
            while len(run.solutions) < 2:
                try:
                    size = compile(puzzle, self._format, block=run.solutions, output=model)
                except InputError as error:
                    return replace(run, status="refused", detail=str(error))
                if not run.solutions:
                    run = replace(run, variables=size.variables, constraints=size.constraints)
                budget = Budget(max(0, limit - run.seconds))
                try:
                    try:
                        answer = self._call(model, budget)
                    finally:
                        run = replace(run, seconds=run.seconds + budget.elapsed())
                    decoded = decode(puzzle, answer)
                except OutOfTime:
                    return run
                except (InputError, InternalError, OSError) as error:
                    return replace(run, status="crashed", detail=self._complaint(model, error))
                if decoded.status == "unknown":
                    return replace(run, detail="it gave up")
                if decoded.secret is None:
                    break
                if not decoded.fits or decoded.secret in run.solutions:
                    return replace(run, status="crashed", detail="its answer breaks the model")
                run = replace(run, solutions=(*run.solutions, decoded.secret))
        return replace(run, status=VERDICTS[len(run.solutions)])

    def _call(self, model: Path, budget: Budget) -> bytes:
        printed, written = model.with_name("printed"), model.with_name("answer")
        written.unlink(missing_ok=True)
        line = [
            word.replace(f"{{{self._format}}}", str(model)).replace(ANSWER, str(written))
            for word in self._words
        ]
        with printed.open("wb") as stdout, model.with_name("errors").open("wb") as stderr:
            child = subprocess.Popen(
                line, stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr, start_new_session=True
            )
        try:
            # Waiting with a time-out polls, which would blur short times.
            waiter = Thread(target=child.wait, daemon=True)
            waiter.start()
            while waiter.is_alive():
                budget.check()
                waiter.join(min(PATIENCE, budget.remaining()))
        finally:
            _kill(child)
        if child.returncode < 0:
            raise InternalError(f"it ended on signal {-child.returncode}")
        return (written if ANSWER in self.command else printed).read_bytes()

    @staticmethod
    def _complaint(model: Path, error: Exception) -> str:
        said = model.with_name("errors").read_text("utf-8", "replace").strip().splitlines()
        return harmless(said[-1], 200) if said else str(error)


def _kill(child: subprocess.Popen[bytes]) -> None:
    """The solver may be a script, whose own children must go too."""
    if hasattr(os, "killpg"):
        with suppress(OSError):
            os.killpg(child.pid, signal.SIGKILL)
    child.kill()
    child.wait()
