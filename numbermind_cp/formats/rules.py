"""The rules that a file may state beside its clues, and word lists."""

from ..puzzle.alphabet import parse_alphabet
from ..puzzle.candidates import listed_words
from ..puzzle.limits import MAX_CANDIDATES
from ..puzzle.wording import harmless
from ..runtime.errors import InputError
from .draft import Draft, Line

RULES = ("alphabet", "length", "distinct", "candidates")
_YES_OR_NO = {"yes": True, "true": True, "on": True, "1": True, "y": True}
_YES_OR_NO |= {"no": False, "false": False, "off": False, "0": False, "n": False}
_WORD_SEPARATORS = ',;"[]'


def rule_in(text: str) -> tuple[str, str] | None:
    """The name and value of a line like `alphabet: 0-9`, also as two cells of a table."""
    start = text[:12].lower().removeprefix('"')
    if not start.startswith(RULES):
        return None
    name = next(name for name in RULES if start.startswith(name))
    if text[0] == '"':
        text = text.replace('"', "")
    rest = text[len(name) :].lstrip(" \xa0")
    if rest[:1] in (":", "=", "："):
        return name, rest[1:]
    # Without a colon, the line may be a table's header, or a clue whose guess is this word.
    value = rest.strip(",;\t ")
    if name in ("alphabet", "distinct") and rest != text[len(name) :].lstrip(",;\t "):
        return (name, value) if value.lower() in ("yes", "no") or value[1:2] == "-" else None
    return None


def stated_rules(lines: dict[str, Line], options: Draft) -> Draft:
    """The rules of one puzzle, from the line and the text of each."""
    draft = Draft()
    for name in RULES:
        if name in lines:
            number, value = lines[name]
            try:
                _set_from_text(
                    draft, name, value, (draft.alphabet or "") + (options.alphabet or "")
                )
            except InputError as error:
                raise InputError(f"line {number}: {error}") from None
    return draft.under(options)


def set_rule(draft: Draft, name: str, value: str) -> None:
    """Sets `alphabet`, `length` or `distinct`."""
    if name == "alphabet":
        draft.alphabet = parse_alphabet(value)
    elif name == "length":
        if not value.isdecimal() or len(value) > 18:
            raise InputError(f"the length must be a whole number, not '{harmless(value)}'")
        draft.length = int(value)
    elif value.lower() in _YES_OR_NO:
        draft.distinct = _YES_OR_NO[value.lower()]
    else:
        raise InputError(f"distinct must be yes or no, not '{harmless(value)}'")


def set_candidates(draft: Draft, words: list[str]) -> None:
    """A puzzle's own list is no dictionary: a word of another length is a slip."""
    draft.candidates = listed_words(words)
    if len(set(map(len, words))) > 1:
        usual = sorted(map(len, words))[len(words) // 2]
        odd = next(word for word in words if len(word) != usual)
        raise InputError(f"the candidate '{harmless(odd)}' has {len(odd)} symbols, others {usual}")


def split_words(text: str, alphabet: str | None) -> list[str]:
    if "#" not in (alphabet or "") and "#" in text:
        text = " ".join(line.partition("#")[0] for line in text.splitlines())
    for separator in _WORD_SEPARATORS:
        if separator not in (alphabet or ""):
            text = text.replace(separator, " ")
    return text.split(None, MAX_CANDIDATES)


def read_word_list(text: str, alphabet: str | None) -> list[str]:
    """Words between spaces, commas or line ends; a JSON list of words is one such."""
    if not text.isascii():
        from .typography import plain_text

        text = plain_text(text, alphabet)
    words = split_words(text, alphabet)
    if "'" in text and "'" not in (alphabet or ""):
        return [word[1:-1] if word[0] == word[-1] == "'" else word for word in words]
    return words


def refuse_misspelt_rule(name: str, place: str) -> None:
    """A rule that passed for prose would change the answer."""
    from difflib import get_close_matches

    name = name.strip("\"'*`-• \t").lower()
    meant = get_close_matches(name, RULES, 1, 0.78) if len(name) < 14 else []
    if meant and name != "candidate":
        raise InputError(f"{place} looks like a rule; write it as '{meant[0]}: ...'")


def _set_from_text(draft: Draft, name: str, text: str, symbols: str) -> None:
    if name == "candidates":
        set_candidates(draft, read_word_list(text, symbols))
        return
    value = text.strip()
    if name == "alphabet" and value.endswith(" (assumed)"):
        value, draft.assumed = value.removesuffix(" (assumed)"), True
    value = value.partition(" #")[0].strip(",;\t ")
    set_rule(draft, name, value[1:-1] if len(value) > 1 and value[0] == value[-1] == '"' else value)
