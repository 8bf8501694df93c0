"""Reads the lower-case entries of cased word lists."""

import gzip
from pathlib import Path

import sources
from folding import fold

SCOWL_SIZES = (10, 20, 35, 40, 50, 55, 60, 70)


def english() -> dict[str, int]:
    """The size of the smallest SCOWL list that has each word: 10 is the commonest words, 70 a large dictionary."""
    sizes: dict[str, int] = {}
    for size in SCOWL_SIZES:
        for spelling in ("english", "american", "british"):
            for key in _lower_case(sources.debian("scowl") / f"scowl/{spelling}-words.{size}"):
                sizes.setdefault(key, size)
    return sizes


def dutch() -> set[str]:
    """OpenTaal's words, with inflected forms."""
    return _lower_case(sources.debian("wdutch") / "dutch")


def spanish() -> set[str]:
    """Spanish headwords."""
    return _lower_case(sources.debian("wspanish") / "spanish")


def software_terms() -> set[str]:
    """CSpell's words of software development."""
    return _lower_case(sources.npm("@cspell/dict-software-terms") / "dict/softwareTerms.txt.gz")


def _lower_case(path: Path) -> set[str]:
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return {key for word in content.decode().splitlines() if word.islower() and (key := fold(word))}
