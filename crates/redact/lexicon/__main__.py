"""Builds crates/redact/data/lexicon.tsv.gz."""

import gzip
from pathlib import Path

import name_lists
import ordinary
import people
import things

OUTPUT = Path(__file__).resolve().parent.parent / "data" / "lexicon.tsv.gz"


def main() -> None:
    """Grades every word and writes the table."""
    given, surnames = people.grade(name_lists.read())
    names = given | surnames
    words = ordinary.grade(given, surnames)
    known = things.find(names, words)

    keys = sorted({*names, *words, *known})
    table = "".join(f"{key}\t{given[key]}{surnames[key]}{words[key]}{key in known:d}\n" for key in keys)
    OUTPUT.write_bytes(gzip.compress(table.encode(), mtime=0))
    print(f"{len(keys)} lines, {OUTPUT.stat().st_size} bytes")
    print(f"{len(given)} given names, {len(surnames)} surnames, {len(words)} ordinary words, {len(known)} things")


if __name__ == "__main__":
    main()
