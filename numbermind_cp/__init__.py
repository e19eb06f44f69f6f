"""Solve Number Mind puzzles, and prove whether the secret is the only one."""

from importlib import import_module
from typing import TYPE_CHECKING

from .puzzle import Clue as Clue
from .puzzle import Puzzle as Puzzle
from .puzzle.rules import Constraint as Constraint
from .runtime.errors import InputError as InputError
from .runtime.errors import InternalError as InternalError
from .runtime.errors import Interrupted as Interrupted

__version__ = "0.2.0"

# Each job loads on first use, so that a command pays only for its own.
_LAZY = {
    "formats": ("dumps", "load", "load_all", "loads"),
    "solving.check": ("CheckResult", "check"),
    "exporting.compile": (
        "CompileResult",
        "LiveCnf",
        "LiveCpModel",
        "compile",
        "to_cnf",
        "to_cp_model",
    ),
    "exporting.decode": ("DecodeResult", "decode"),
    "counting.count": ("CountResult", "count"),
    "explaining.explain": ("explain",),
    "explaining.results": ("Account", "ExplainResult", "Regrade", "Repair"),
    "strategies.strategy": ("StrategyResult", "strategy"),
    "generating.generate": ("GenerateResult", "generate"),
    "counting.odds": ("OddsResult", "odds"),
    "comparing.compare": ("CompareResult", "compare"),
    "solving.solve": ("SolveResult", "solve"),
    "suggesting.suggest": ("Reply", "SuggestResult", "suggest"),
    "proof.verify": ("VerifyResult", "verify"),
}

if TYPE_CHECKING:
    from .comparing.compare import CompareResult as CompareResult
    from .comparing.compare import compare as compare
    from .counting.count import CountResult as CountResult
    from .counting.count import count as count
    from .counting.odds import OddsResult as OddsResult
    from .counting.odds import odds as odds
    from .explaining.explain import explain as explain
    from .explaining.results import Account as Account
    from .explaining.results import ExplainResult as ExplainResult
    from .explaining.results import Regrade as Regrade
    from .explaining.results import Repair as Repair
    from .exporting.compile import CompileResult as CompileResult
    from .exporting.compile import LiveCnf as LiveCnf
    from .exporting.compile import LiveCpModel as LiveCpModel
    from .exporting.compile import compile as compile
    from .exporting.compile import to_cnf as to_cnf
    from .exporting.compile import to_cp_model as to_cp_model
    from .exporting.decode import DecodeResult as DecodeResult
    from .exporting.decode import decode as decode
    from .formats import dumps as dumps
    from .formats import load as load
    from .formats import load_all as load_all
    from .formats import loads as loads
    from .generating.generate import GenerateResult as GenerateResult
    from .generating.generate import generate as generate
    from .proof.verify import VerifyResult as VerifyResult
    from .proof.verify import verify as verify
    from .solving.check import CheckResult as CheckResult
    from .solving.check import check as check
    from .solving.solve import SolveResult as SolveResult
    from .solving.solve import solve as solve
    from .strategies.strategy import StrategyResult as StrategyResult
    from .strategies.strategy import strategy as strategy
    from .suggesting.suggest import Reply as Reply
    from .suggesting.suggest import SuggestResult as SuggestResult
    from .suggesting.suggest import suggest as suggest
else:

    def __getattr__(name: str) -> object:
        for module, names in _LAZY.items():
            if name in names:
                globals()[name] = getattr(import_module(f".{module}", __name__), name)
                return globals()[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *(name for names in _LAZY.values() for name in names)})
