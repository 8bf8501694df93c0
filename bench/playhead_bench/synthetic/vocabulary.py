"""Made-up text with the statistics of prose: a few words are common, and most are rare."""

from itertools import accumulate
from random import Random

ONSETS = [
    "b",
    "br",
    "c",
    "ch",
    "d",
    "f",
    "g",
    "gr",
    "h",
    "j",
    "l",
    "m",
    "n",
    "p",
    "pl",
    "r",
    "s",
    "sh",
    "st",
    "t",
    "th",
    "v",
    "w",
]
VOWELS = ["a", "e", "i", "o", "u", "ai", "ea", "ou"]
ENDINGS = ["", "", "n", "r", "s", "t", "ng", "ll", "ck"]
WORDS = 8000


class Vocabulary:
    def __init__(self, random: Random) -> None:
        self._random = random
        self._words = sorted((self._invent() for _ in range(WORDS)), key=lambda word: len(word) + 6 * random.random())
        self._zipf_weights = list(accumulate(1 / rank for rank in range(1, WORDS + 1)))

    def words(self, fewest: int, most: int, separator: str = " ") -> str:
        count = self._random.randint(fewest, most)
        return separator.join(self._random.choices(self._words, cum_weights=self._zipf_weights, k=count))

    def name(self) -> str:
        return self.words(2, 2, "-")

    def hex(self, digits: int) -> str:
        return f"{self._random.getrandbits(4 * digits):0{digits}x}"

    def email(self) -> str:
        return f"{self.words(2, 2, '.')}@{self.name()}.com"

    def _invent(self) -> str:
        pick = self._random.choice
        return "".join(pick(ONSETS) + pick(VOWELS) for _ in range(self._random.randint(1, 3))) + pick(ENDINGS)
