"""Undoing what keyboards, web pages and terminals do to plain characters."""

import re
import unicodedata

from ..puzzle.alphabet import characters_outside

_SPELLINGS = {"\0": "", "\x1a": "", "\ufe0f": "", "…": "...", "、": ",", "。": ","}
_SPELLINGS |= dict.fromkeys("‐‑‒–—−", "-") | dict.fromkeys("“”„«»「」", '"')
_SPELLINGS |= dict.fromkeys("‘’", "'") | dict.fromkeys("→⇒➔➡⟶↦", "=")


def plain_text(text: str, alphabet: str | None) -> str:
    """Full-width forms, odd spaces and dashes as ASCII. Symbols of `alphabet` stay as they are."""
    if "\x1b" in text:
        text = re.sub(r"\x1b\[[0-9;]{0,20}m", "", text)
    if not text.isascii() and not set(alphabet or "") - set(
        unicodedata.normalize("NFC", alphabet or "")
    ):
        text = text if _has_marks(alphabet or "") else unicodedata.normalize("NFC", text)
    for character in characters_outside(text, alphabet or ""):
        if (plain := _plain(character)) != character:
            text = text.replace(character, plain)
    return text


def _has_marks(alphabet: str) -> bool:
    """Whether two symbols side by side could be composed into one."""
    return any(unicodedata.category(s)[0] == "M" or "\u1100" <= s <= "\u11ff" for s in alphabet)


def _plain(character: str) -> str:
    if character in _SPELLINGS or character.isascii():
        return _SPELLINGS.get(character, character)
    category = unicodedata.category(character)
    if category == "Nd":
        return str(int(character))
    if "\uff01" <= character <= "\uff5e":
        return unicodedata.normalize("NFKC", character)
    return {"Zs": " ", "Cf": ""}.get(category, character)
