"""Turns text into the lexicon's keys."""

import re
import unicodedata
from collections.abc import Iterator

LETTERS = str.maketrans({"ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "đ": "d", "ð": "d", "ł": "l", "ı": "i", "þ": "th"})
KEY = re.compile(r"[a-z]{2,24}")
PREFIX = re.compile(r"\b(?:\w|[Dd][ae]ll)['’]")
APOSTROPHE = re.compile(r"['’ʻʼ‘`]")
WORD = re.compile(r"[^\W\d_]+")


def fold(word: str) -> str | None:
    """The key of one word, or None if it has none."""
    word = word.lower()
    if not word.isascii():
        word = "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))
        word = word.translate(LETTERS)
    return word if KEY.fullmatch(word) else None


def words(text: str) -> list[str]:
    """The words of a text, as written."""
    return WORD.findall(unicodedata.normalize("NFC", text))


def parts(name: str) -> Iterator[str]:
    """The keys of a name's parts, without prefixes such as O' and d'."""
    for word in words(APOSTROPHE.sub("", PREFIX.sub("", name))):
        if key := fold(word):
            yield key
