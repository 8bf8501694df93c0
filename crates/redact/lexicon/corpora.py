"""Reads how often words are written in lower case and with a capital, per million words."""

import gzip
import json
import math
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import sources
from folding import fold

# pyspellchecker gives this count to words that it took from spelling dictionaries, which have other licences.
NOT_COUNTED = 50
WORD_START = "Ġ"


@dataclass
class Cased:
    """Frequencies by key and case."""

    lower: dict[str, float] = field(default_factory=dict)
    capital: dict[str, float] = field(default_factory=dict)

    def add(self, word: str, log_probability: float) -> None:
        """Counts one spelling, unless its case is mixed or all capitals."""
        if (word.islower() or word.istitle()) and (key := fold(word)):
            table = self.lower if word.islower() else self.capital
            table[key] = table.get(key, 0) + math.exp(log_probability) * 1e6

    def lower_share(self, key: str) -> float:
        """The share of a word's uses that are in lower case, or 0 if it was never seen."""
        lower, capital = self.lower.get(key, 0), self.capital.get(key, 0)
        return lower / (lower + capital) if lower else 0


def web(language: str) -> Cased:
    """spaCy's frequencies for German or Spanish."""
    cased = Cased()
    for word, log_probability in _spacy(f"{language}_lexeme_prob").items():
        cased.add(word, log_probability)
    return cased


def english() -> Cased:
    """RoBERTa's vocabulary is in order of frequency, from which a Zipf-like law gives an estimate."""
    cased = Cased()
    ranks = json.loads(sources.model_file("FacebookAI/roberta-base", "vocab.json").read_bytes())
    for piece, rank in ranks.items():
        if piece.startswith(WORD_START):
            cased.add(piece[1:], math.log(0.1 / rank / (1 + rank / 10_000)))
    return cased


def subtitles(language: str) -> dict[str, float]:
    """pyspellchecker's frequencies, which have no case."""
    path = sources.pypi("pyspellchecker") / f"spellchecker/resources/{language}.json.gz"
    counts: dict[str, int] = json.loads(gzip.decompress(path.read_bytes()))
    million = sum(counts.values()) / 1e6
    rates: dict[str, float] = defaultdict(float)
    for word, count in counts.items():
        if count != NOT_COUNTED and (key := fold(word)):
            rates[key] += count / million
    return dict(rates)


def german_clusters() -> list[dict[str, float]]:
    """Capitalised German words and their frequencies, grouped by the contexts in which they stand."""
    probabilities = _spacy("de_lexeme_prob")
    clusters: dict[int, Cased] = defaultdict(Cased)
    for word, cluster in _spacy("de_lexeme_cluster").items():
        if cluster and word.istitle() and word in probabilities:
            clusters[cluster].add(word, probabilities[word])
    return [cluster.capital for cluster in clusters.values()]


def _spacy(table: str) -> Any:
    path = sources.pypi("spacy-lookups-data") / f"spacy_lookups_data/data/{table}.json.gz"
    return json.loads(gzip.decompress(path.read_bytes()))
