"""Grades given names (G) and surnames (S)."""

from collections import Counter, defaultdict

import censuses
import sources
from folding import fold
from levels import Levels, fixed, graded, highest
from name_lists import Kind, NameList

# A list this short holds only the commonest names of its country.
SHORT_LIST = 350
# English lists this long repeat the American statistics down to their rarest names.
LONG_LIST = 2_000
VOTE_STEPS = (1, 2, 6)
# Few of the bearers of an Asian name live in the United States.
ASIAN_WEIGHT = 5
# About one census form in this many has the given name and the surname the wrong way round.
SWAPPED = 200
FEMININE_ENDINGS = {"ski": "ska", "cki": "cka", "dzki": "dzka", "ov": "ova", "ev": "eva"}


def grade(lists: list[NameList]) -> tuple[Levels, Levels]:
    """How established each word is as a given name, and as a surname."""
    first = censuses.us_census("census_2020_first_names", ASIAN_WEIGHT)
    last = censuses.us_census("census_2010", ASIAN_WEIGHT) | censuses.us_census("census_2020", ASIAN_WEIGHT)
    given = highest(
        graded(_unswapped(first, last), (1, 1_500, 30_000)),
        graded(censuses.us_births(), (100, 3_000, 60_000)),
        graded(censuses.brazil_census(), (300, 8_000, 80_000)),
        _listed(lists, "given"),
        _own("given"),
    )
    surnames = highest(graded(_unswapped(last, first), (1, 2_000, 30_000)), _listed(lists, "surname"), _own("surnames"))
    surnames |= _feminine(surnames)
    for key in sources.own_list("placeholders"):
        del given[key], surnames[key]
    return given, surnames


def _unswapped(bearers: Counter[str], other_kind: Counter[str]) -> dict[str, float]:
    return {key: count - other_kind[key] / SWAPPED for key, count in bearers.items()}


def _feminine(surnames: Levels) -> Levels:
    """The women's forms of Slavic surnames, which American statistics mostly lack."""
    forms: Levels = Counter()
    for key, value in surnames.items():
        for masculine, feminine in FEMININE_ENDINGS.items():
            if key.endswith(masculine) and (form := fold(key.removesuffix(masculine) + feminine)) and len(form) > 6:
                forms[form] = max(forms[form], value)
    return forms


def _listed(lists: list[NameList], kind: Kind) -> Levels:
    """Each library votes once for each language, and a short list's vote counts twice."""
    votes: dict[tuple[str, str], Levels] = defaultdict(Counter)
    for names in lists:
        if names.kind == kind and not (names.language == "en" and kind == "given" and len(names.keys) > LONG_LIST):
            votes[names.library, names.language] |= fixed(names.keys, 2 if len(names.keys) <= SHORT_LIST else 1)
    total: Counter[str] = Counter()
    for vote in votes.values():
        total.update(vote)
    return graded(total, VOTE_STEPS)


def _own(stem: str) -> Levels:
    return highest(
        fixed(sources.own_list(f"{stem}-common"), 2),
        fixed(sources.own_list(f"{stem}-very-common"), 3),
    )
