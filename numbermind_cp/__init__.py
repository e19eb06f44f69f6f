"""Solve Number Mind puzzles, and prove whether the secret is the only one."""

from importlib import import_module
from typing import TYPE_CHECKING

from .errors import InputError as InputError
from .errors import InternalError as InternalError
from .errors import Interrupted as Interrupted
from .puzzle import Clue as Clue
from .puzzle import Puzzle as Puzzle

__version__ = "0.1.0"

# Each job loads on first use, so that a command pays only for its own.
_LAZY = {
    "formats": ("dumps", "load", "load_all", "loads"),
    "jobs.check": ("CheckResult", "check"),
    "jobs.compile": ("CompileResult", "LiveCnf", "LiveCpModel", "compile", "to_cnf", "to_cp_model"),
    "jobs.count": ("CountResult", "count"),
    "jobs.explain": ("ExplainResult", "Repair", "explain"),
    "jobs.generate": ("GenerateResult", "generate"),
    "jobs.odds": ("OddsResult", "odds"),
    "jobs.compare": ("CompareResult", "compare"),
    "jobs.solve": ("SolveResult", "solve"),
    "jobs.suggest": ("Reply", "SuggestResult", "suggest"),
    "jobs.verify": ("VerifyResult", "verify"),
}

if TYPE_CHECKING:
    from .formats import dumps as dumps
    from .formats import load as load
    from .formats import load_all as load_all
    from .formats import loads as loads
    from .jobs.check import CheckResult as CheckResult
    from .jobs.check import check as check
    from .jobs.compare import CompareResult as CompareResult
    from .jobs.compare import compare as compare
    from .jobs.compile import CompileResult as CompileResult
    from .jobs.compile import LiveCnf as LiveCnf
    from .jobs.compile import LiveCpModel as LiveCpModel
    from .jobs.compile import compile as compile
    from .jobs.compile import to_cnf as to_cnf
    from .jobs.compile import to_cp_model as to_cp_model
    from .jobs.count import CountResult as CountResult
    from .jobs.count import count as count
    from .jobs.explain import ExplainResult as ExplainResult
    from .jobs.explain import Repair as Repair
    from .jobs.explain import explain as explain
    from .jobs.generate import GenerateResult as GenerateResult
    from .jobs.generate import generate as generate
    from .jobs.odds import OddsResult as OddsResult
    from .jobs.odds import odds as odds
    from .jobs.solve import SolveResult as SolveResult
    from .jobs.solve import solve as solve
    from .jobs.suggest import Reply as Reply
    from .jobs.suggest import SuggestResult as SuggestResult
    from .jobs.suggest import suggest as suggest
    from .jobs.verify import VerifyResult as VerifyResult
    from .jobs.verify import verify as verify
else:

    def __getattr__(name: str) -> object:
        for module, names in _LAZY.items():
            if name in names:
                globals()[name] = getattr(import_module(f".{module}", __name__), name)
                return globals()[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *(name for names in _LAZY.values() for name in names)})
