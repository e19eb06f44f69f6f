"""Puzzles as text. The readers of tables and of free lines load only when a file needs them."""

from typing import Any

from ..runtime.errors import InputError
from .contest import blocks, check_header
from .draft import NO_CLUES, Draft, Line, NoClues, Rules
from .guesses import check_titles_among, without_filler
from .plain import plain_clues
from .rules import LAYOUT
from .sections import Splitter
from .source import normalised


def read_text(text: str, options: dict[str, Any]) -> list[Draft]:
    drafts = []
    for rules, section in Splitter(options).split(text):
        found = _read_body(section.body, rules)
        for draft in found:
            draft.left_out = sorted(draft.left_out + section.commented)
        stands_alone = rules.length is not None or "candidates" in rules.keywords
        drafts += [draft for draft in found if draft.clues or stands_alone]
    if not drafts:
        raise NoClues(NO_CLUES)
    return drafts


def _read_body(body: list[Line], rules: Rules) -> list[Draft]:
    if rules.length and rules.alphabet and (clues := plain_clues(body, rules)) is not None:
        return [Draft(rules, clues)]
    joined = "\n".join([text for _, text in body])
    plain = normalised(joined, "".join([*(rules.alphabet or ""), *rules.positions]))
    if plain != joined:
        texts = zip(body, plain.split("\n"), strict=True)
        body = [(line[0], text) for line, text in texts if text.strip()]
    del joined, plain
    drafts = []
    for header, lines in blocks(body):
        found = _read_block(lines, rules)
        if header:
            check_header(header, [clue for draft in found for clue in draft.clues])
        drafts += found
    return drafts


def _read_block(lines: list[Line], rules: Rules) -> list[Draft]:
    names_columns = any(option in rules.keywords for option in LAYOUT if option != "charset")
    if not (names_columns and lines) and (clues := plain_clues(lines, rules)) is not None:
        draft = Draft(rules, clues)
        draft.in_cells = bool(lines) and "\t" in lines[0][1]
    else:
        from .grid import columns_by_cells, grid_of

        if grid := grid_of(lines, rules, names_columns):
            from .table import read_table

            return read_table(grid, rules)
        from .lines import read_lines

        try:
            draft = read_lines(lines, rules)
        except InputError:
            if names_columns or not (layout := columns_by_cells(lines)):
                raise
            return _read_block(lines, Rules(rules.keywords | layout))
    if rules.alphabet is None and "candidates" not in rules.keywords:
        check_titles_among(draft.clues)
    draft.clues = without_filler(draft.clues, rules)
    return [draft]
