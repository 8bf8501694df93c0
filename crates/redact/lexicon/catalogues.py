"""Counts the words of user interfaces in the translation catalogues of open projects."""

import re
from collections import Counter
from collections.abc import Iterator

import sources
from babel.messages.mofile import read_mo
from folding import fold, words

PROJECTS = ("django", "django-allauth", "django-cms", "django-oscar", "djangorestframework", "sphinx")
LOCALES = ("de", "es", "fr", "it", "nl", "pt", "pt_BR")
MARKUP = re.compile(r"%\(\w+\)\w|%\w|\{[^}]*\}|<[^>]*>|&\w+;|\S+[@/_]\S+")


def read() -> dict[str, Counter[str]]:
    """By language, the number of messages that have a word in lower case, or in any case in German."""
    counts: dict[str, Counter[str]] = {}
    for language, message in set(_messages()):
        written = words(MARKUP.sub(" ", message))
        keys = {fold(word) for word in written if word.islower() or (language == "de" and word.istitle())}
        counts.setdefault(language, Counter()).update(key for key in keys if key)
    return counts


def _messages() -> Iterator[tuple[str, str]]:
    for project in PROJECTS:
        for locale in LOCALES:
            for path in sources.pypi(project).glob(f"**/{locale}/LC_MESSAGES/*.mo"):
                with path.open("rb") as file:
                    catalogue = read_mo(file)
                for message in catalogue:
                    if message.id:
                        yield from (("en", text) for text in _forms(message.id))
                        yield from ((locale[:2], text) for text in _forms(message.string))


def _forms(text: object) -> list[str]:
    return [form for form in (text if isinstance(text, list | tuple) else [text]) if isinstance(form, str)]
