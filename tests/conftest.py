import os
from pathlib import Path

import pytest

import numbermind_cp as nm
from numbermind_cp.cli.main import run
from numbermind_cp.search import fits as fitting

MODELS = Path(__file__).parent.parent / "models"


@pytest.fixture(scope="session")
def cases():
    """The folder of other people's puzzles, which is no part of this project."""
    folder = os.environ.get("NUMBERMIND_CASES")
    if not folder or not Path(folder).is_dir():
        pytest.skip("NUMBERMIND_CASES names no folder")
    return Path(folder)


@pytest.fixture(scope="session")
def euler():
    return nm.load(MODELS / "euler185.txt")


@pytest.fixture(scope="session")
def sample():
    return nm.load(MODELS / "sample.txt")


@pytest.fixture(params=["newton", "sweeps"])
def either_fit(request, monkeypatch):
    """Run a test on each way of fitting the weights, whatever the size of its puzzles."""
    newton = request.param == "newton"
    monkeypatch.setattr(fitting, "suits_newton", lambda model: newton and model.rows > 0)
    return request.param


@pytest.fixture
def cli(capsys):
    """Run a command line in this process: its exit code, standard output and standard error."""

    def call(*arguments):
        code = run([str(argument) for argument in arguments])
        return code, *capsys.readouterr()

    return call


@pytest.fixture
def saved(tmp_path):
    """Write a puzzle, or a file's text, and give its path."""

    def save(content, name="puzzle.txt"):
        path = tmp_path / name
        path.write_text(content if isinstance(content, str) else nm.dumps(content), "utf-8")
        return path

    return save
