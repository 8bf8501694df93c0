"""Grades ordinary words (O). Frequencies are per million words."""

from collections import Counter

import catalogues
import corpora
import dictionaries
import german
import sources
from corpora import Cased
from levels import Levels, fixed, highest, level

# The frequencies at which a word reaches levels 1, 2 and 3. Outside English they rise with its level as a name,
# since a part of its count is then the name, carelessly typed.
ENGLISH_STEPS = (0, 2, 30)
STEPS_BY_NAME_LEVEL = ((0.12, 1.5, 50), (0.2, 3, 70), (0.5, 8, 100), (0.5, 10, 100))


def grade(given: Levels, surnames: Levels) -> Levels:
    """How common each word is as an ordinary word."""
    names = given | surnames
    en, de, es = corpora.english(), corpora.web("de"), corpora.web("es")
    interfaces = catalogues.read()

    in_english = highest(
        _english(en, names),
        _in_interfaces(interfaces.pop("en"), names),
        fixed((key for key in dictionaries.software_terms() if not names[key]), 2),
        fixed(sources.own_list("words-english"), 2),
    )
    lower_case = [_lower_case(de), _lower_case(es), *map(corpora.subtitles, ("fr", "it", "nl", "pt"))]
    elsewhere = highest(
        *(_outweighing_names(rates, names, [en, de, es]) for rates in lower_case),
        _by_frequency(german.nouns(de, [en, es], given, names), names),
        *(_in_interfaces(counts, names) for counts in interfaces.values()),
        fixed((key for key in dictionaries.dutch() | dictionaries.spanish() if names[key]), 1),
        fixed(sources.own_list("words-other"), 2),
    )
    for key in elsewhere:
        if names[key] == 3:
            elsewhere[key] = min(elsewhere[key], 2)
    return highest(in_english, elsewhere, fixed(sources.own_list("words-interface"), 3))


def _english(corpus: Cased, names: Levels) -> Levels:
    """A common name is more than a rare word only if SCOWL has it in lower case and people often write it so."""
    levels: Levels = Counter()
    for key, size in dictionaries.english().items():
        share = corpus.lower_share(key)
        is_mostly_name = share < 0.2 and names[key] >= (2 if key in corpus.capital else 3)
        is_everyday = size <= 20 and key in corpus.lower if is_mostly_name else size <= 35
        levels[key] = 2 if is_everyday else 1
        if share >= 0.25 and size <= (40 if names[key] >= 2 else 70):
            levels[key] = max(levels[key], level(corpus.lower[key], ENGLISH_STEPS))
    return levels


def _lower_case(corpus: Cased) -> dict[str, float]:
    return {key: rate for key, rate in corpus.lower.items() if corpus.lower_share(key) >= 0.45}


def _by_frequency(rates: dict[str, float], names: Levels) -> Levels:
    return Counter({key: level(rate, STEPS_BY_NAME_LEVEL[names[key]]) for key, rate in rates.items()})


def _outweighing_names(rates: dict[str, float], names: Levels, cased: list[Cased]) -> Levels:
    """A word counts as rare beside a far more frequent name, as French "péter" does beside Peter."""
    levels = _by_frequency(rates, names)
    for key, rate in rates.items():
        if names[key] and any(corpus.capital.get(key, 0) > 2 * rate for corpus in cased):
            levels[key] = min(levels[key], 1)
    return levels


def _in_interfaces(messages: Counter[str], names: Levels) -> Levels:
    """Catalogues have a few names in their examples, so a common name needs more messages."""
    return Counter({key: level(count, (2, 3, 6) if names[key] >= 2 else (1, 1, 4)) for key, count in messages.items()})
