"""Puzzles and results as HTML and as DataFrames, and puzzles from arrays."""

import subprocess
import sys
from html.parser import HTMLParser

import numpy as np
import pytest

import numbermind_cp as nm

HOSTILE = "<script>&"
PUZZLE = nm.Puzzle(
    [([HOSTILE, "tan"], 1, "<b>"), (["tan", "tan"], 1), (["tan", "red"], 1)],
    symbols=[HOSTILE, "tan", "red"],
    positions=["<i>", "Q2"],
)
OPEN = PUZZLE.with_clues(PUZZLE.clues[:1])


class Page(HTMLParser):
    def __init__(self, shown):
        super().__init__()
        self.tags, self.texts = set(), []
        self.feed(shown._repr_html_())

    def handle_starttag(self, tag, _):
        self.tags.add(tag)

    def handle_data(self, data):
        self.texts.append(data)


@pytest.mark.parametrize(
    "job",
    [
        lambda puzzle: puzzle,
        *(
            getattr(nm, name)
            for name in ("solve", "count", "odds", "suggest", "explain", "strategy")
        ),
        lambda puzzle: nm.check(puzzle, [HOSTILE, "red"]),
    ],
)
@pytest.mark.parametrize("puzzle", [PUZZLE, OPEN])
def test_users_text_stays_text(job, puzzle):
    page = Page(job(puzzle))
    assert page.tags <= {"div", "p", "table", "thead", "tbody", "tr", "th", "td"}
    assert page.texts


def test_a_puzzle_shows_its_clues():
    assert Page(OPEN).texts[1:] == ["clue", "<i>", "Q2", "score", "<b>", HOSTILE, "tan", "1"]


def test_a_large_table_is_cut():
    puzzle = nm.Puzzle([("AB" * 500, 7)] * 1000, "AB")
    assert len(puzzle._repr_html_()) < 500_000 and "Only part" in Page(puzzle).texts[0]
    assert puzzle.to_frame().shape == (1000, 1002)


def test_frames(sample):
    odds = nm.odds(OPEN).to_frame()
    assert odds.loc["<i>"].to_dict() == {HOSTILE: 0.5, "tan": 0.25, "red": 0.25}
    key = nm.solve(sample).to_frame()
    assert "".join(key["answer"]) == "39542" and list(key["question"]) == list("12345")
    runs = nm.compare(sample, backends=["search"]).to_frame()
    assert runs[["backend", "status"]].values.tolist() == [["search", "unique"]]


def test_only_a_frame_imports_pandas():
    script = (
        "import sys, numbermind_cp as nm; odds = nm.odds(nm.Puzzle([('TF', 1)]));"
        "odds._repr_html_(); print('pandas' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"


def test_arrays_of_guesses_and_scores(sample):
    scores = np.array([clue.matches for clue in sample.clues])
    texts = np.array([clue.guess for clue in sample.clues])
    letters = np.array([list(guess) for guess in texts])
    for guesses in texts, letters, letters.astype(np.uint8), letters.astype(float):
        assert nm.Puzzle(guesses, scores) == sample
        assert nm.Puzzle(guesses, "0-9", scores=scores.astype(float)) == sample
        assert nm.Puzzle(zip(guesses, scores, strict=True)) == sample
    assert nm.Puzzle(np.array([[7, np.nan]]), scores=[1]).clues[0].guess == "7."
    with pytest.raises(nm.InputError, match="as many scores"):
        nm.Puzzle(letters, scores[1:])
